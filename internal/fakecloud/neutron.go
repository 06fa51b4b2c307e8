package fakecloud

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// call is one authenticated request to a region's Neutron.
type call struct {
	*http.Request
	region *region
	who    caller
}

type neutronFace struct {
	cloud  *Cloud
	region *region
	mux    *http.ServeMux
}

// Neutron is one region's network face.
func (c *Cloud) Neutron(name string) http.Handler {
	face := neutronFace{c, c.regions[name], http.NewServeMux()}
	serve(face, "networks", networks)
	serve(face, "subnets", subnets)
	serve(face, "ports", ports)
	serve(face, "routers", routers)
	serve(face, "floatingips", floatingIPs)
	serve(face, "rbac-policies", shares)
	serve(face, "security-groups", groups)
	serve(face, "security-group-rules", rules)
	face.handle("PUT /v2.0/routers/{id}/{action}", http.StatusOK, routerAction)
	if c.options.OVH {
		face.handle("GET /v2.0/qos/policies", http.StatusOK, func(c call) (attributes, *refusal) {
			names := slices.Sorted(maps.Keys(c.region.policies))
			return attributes{"policies": each(names, func(name string) named { return named{c.region.policies[name], name} })}, nil
		})
	}
	face.handle("/", http.StatusOK, func(call) (attributes, *refusal) { return nil, noSuchPath() })
	return face.mux
}

func noSuchPath() *refusal {
	return refuse(http.StatusNotFound, "HTTPNotFound", "The resource could not be found.")
}

func (f neutronFace) handle(pattern string, status int, answer func(call) (attributes, *refusal)) {
	f.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		f.cloud.mu.Lock()
		defer f.cloud.mu.Unlock()
		who, valid := f.cloud.tokens[r.Header.Get("X-Auth-Token")]
		if !valid {
			unauthorized(w)
			return
		}
		w.Header().Set("X-Openstack-Request-Id", "req-"+uuid.NewString())
		switch body, err := answer(call{r, f.region, who}); {
		case err != nil:
			writeJSON(w, err.status, attributes{"NeutronError": err})
		case body == nil:
			w.WriteHeader(status)
		default:
			writeJSON(w, status, body)
		}
	})
}

func decodeBody[V any](r *http.Request) V {
	var body V
	_ = json.NewDecoder(r.Body).Decode(&body) // a body that does not parse counts as empty
	return body
}

func serve[V any](f neutronFace, path string, t *table[V]) {
	collection, one := "/v2.0/"+path, "/v2.0/"+path+"/{id}"
	wrap := func(c call) func(*V, *refusal) (attributes, *refusal) {
		return func(row *V, err *refusal) (attributes, *refusal) {
			if err != nil {
				return nil, err
			}
			return attributes{t.singular: only(t.show(c.region, c.who, row), c.URL.Query()["fields"])}, nil
		}
	}
	given := func(c call) attributes { return decodeBody[map[string]attributes](c.Request)[t.singular] }
	f.handle("GET "+collection, http.StatusOK, func(c call) (attributes, *refusal) { return list(c, strings.ReplaceAll(path, "-", "_"), t) })
	f.handle("POST "+collection, http.StatusCreated, func(c call) (attributes, *refusal) { return wrap(c)(t.create(c.region, c.who, given(c))) })
	f.handle("GET "+one, http.StatusOK, func(c call) (attributes, *refusal) { return wrap(c)(t.find(c.region, c.who, c.PathValue("id"))) })
	f.handle("PUT "+one, http.StatusOK, func(c call) (attributes, *refusal) {
		return wrap(c)(t.update(c.region, c.who, c.PathValue("id"), given(c)))
	})
	f.handle("DELETE "+one, http.StatusNoContent, func(c call) (attributes, *refusal) { return nil, t.delete(c.region, c.who, c.PathValue("id")) })
	f.handle("PUT "+one+"/tags", http.StatusOK, func(c call) (attributes, *refusal) {
		row, err := t.find(c.region, c.who, c.PathValue("id"))
		switch {
		case slices.Contains(c.region.options.Without, "standard-attr-tag"):
			return nil, noSuchPath()
		case err != nil:
			return nil, refuse(http.StatusNotFound, "TagResourceNotFound", "Resource %s %s could not be found.", path, c.PathValue("id"))
		}
		baseOf(row).Tags = decodeBody[struct{ Tags []string }](c.Request).Tags
		return attributes{"tags": baseOf(row).Tags}, nil
	})
}

func only(shown attributes, fields []string) attributes {
	maps.DeleteFunc(shown, func(key string, _ any) bool { return len(fields) > 0 && !slices.Contains(fields, key) })
	return shown
}

func list[V any](c call, key string, t *table[V]) (attributes, *refusal) {
	query := c.URL.Query()
	if key == "security_groups" {
		c.region.defaultGroup(c.who.project)
	}
	marker := query.Get("marker")
	if _, err := t.find(c.region, c.who, marker); marker != "" && err != nil {
		return nil, err
	}
	limit, _ := strconv.Atoi(query.Get("limit"))
	page := []attributes{}
	for _, row := range t.all(c.region, c.who) {
		if shown := t.show(c.region, c.who, row); baseOf(row).ID > marker && matches(shown, baseOf(row).Tags, query) {
			if page = append(page, only(shown, query["fields"])); len(page) == limit {
				query.Set("marker", baseOf(row).ID)
				next := attributes{"rel": "next", "href": "http://" + c.Host + c.URL.Path + "?" + query.Encode()}
				return attributes{key: page, key + "_links": []attributes{next}}, nil
			}
		}
	}
	return attributes{key: page}, nil
}

// matches ignores case, as Neutron's database does.
func matches(shown attributes, tags []string, query url.Values) bool {
	among := func(list []string, text string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, text) })
	}
	for key, wanted := range query {
		switch key {
		case "limit", "marker", "fields":
		case "tags":
			if slices.ContainsFunc(strings.Split(wanted[0], ","), func(tag string) bool { return !among(tags, tag) }) {
				return false
			}
		default:
			if !among(wanted, fmt.Sprint(shown[key])) {
				return false
			}
		}
	}
	return true
}

func routerAction(c call) (attributes, *refusal) {
	x, err := routers.own(c.region, c.who, c.PathValue("id"), "update")
	if err != nil {
		return nil, err
	}
	body := decodeBody[struct {
		SubnetID string `json:"subnet_id"`
		PortID   string `json:"port_id"`
		Router   struct{ Routes []route }
	}](c.Request)
	others := slices.DeleteFunc(slices.Clone(x.Routes), func(hop route) bool { return slices.Contains(body.Router.Routes, hop) })
	var p *port
	switch c.PathValue("action") {
	case "add_router_interface":
		if p, err = c.region.attach(c.who, x, body.SubnetID, body.PortID); err == nil && body.SubnetID == "" {
			body.SubnetID = p.FixedIPs[0].SubnetID
		}
	case "remove_router_interface":
		p, err = c.region.detach(c.who, x, body.SubnetID, body.PortID)
	case "add_extraroutes":
		x, err = routers.update(c.region, c.who, x.ID, attributes{"routes": append(others, body.Router.Routes...)})
	case "remove_extraroutes":
		x, err = routers.update(c.region, c.who, x.ID, attributes{"routes": others})
	default:
		err = noSuchPath()
	}
	switch {
	case err != nil:
		return nil, err
	case p != nil:
		return attributes{"id": x.ID, "port_id": p.ID, "subnet_id": body.SubnetID, "network_id": p.NetworkID}, nil
	}
	return attributes{"router": routers.show(c.region, c.who, x)}, nil
}
