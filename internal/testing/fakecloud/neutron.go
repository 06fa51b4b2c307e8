package fakecloud

import (
	"maps"
	"net/http"
	"slices"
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
