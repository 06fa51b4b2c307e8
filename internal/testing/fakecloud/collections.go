package fakecloud

import "net/http"

// collections are all that Neutron keeps. A new kind needs a file with its table, and a line here.
var collections = []collection{
	networks, subnets, ports, routers, floatingIPs, shares, groups, rules,
	addressGroups, addressScopes, subnetPools, trunks, portForwardings, segments,
	qosPolicies, qosRules("bandwidth_limit"), qosRules("dscp_marking"), qosRules("minimum_bandwidth"),
}

// collection is a table without the type of its rows.
type collection interface {
	// open adds the table's rows to a new region.
	open(r *region)
	serve(f neutronFace)
	serveEmpty(mux *http.ServeMux)
	// record is the common part of a row, or nil.
	record(r *region, id string) *record
	// refer denies an ID that the caller cannot see. It lets "" pass.
	refer(r *region, who caller, id nullable) *refusal
	mayShare(r *region, who caller, objectType, id string) bool
	// refuses says why the table's rows keep the object with that ID from being deleted, if they do.
	refuses(r *region, id string) *refusal
	// follow deletes the rows that go with the object with that ID.
	follow(r *region, id string)
	addUsage(r *region, project string, usage attributes)
}

// Empty answers for Neutron's collections as if nothing existed: with empty lists, and a typed 404 for each object.
func Empty() http.Handler {
	mux := http.NewServeMux()
	for _, c := range collections {
		c.serveEmpty(mux)
	}
	mux.HandleFunc("/v2.0/quotas/{project}/details", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, newRegion("", Options{}).quota(""))
	})
	mux.Handle("/", noSuchPath())
	return mux
}

func (t *table[V]) serveEmpty(mux *http.ServeMux) {
	if t.within != nil {
		return // its parent is denied
	}
	path := "/v2.0/" + t.path
	mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, attributes{t.plural(): []attributes{}})
	})
	deny := func(w http.ResponseWriter, r *http.Request) { noSuch(t.missing, r.PathValue("id")).ServeHTTP(w, r) }
	denyTags := func(w http.ResponseWriter, r *http.Request) { t.noSuchTagged(r.PathValue("id")).ServeHTTP(w, r) }
	mux.HandleFunc(path+"/{id}", deny)
	mux.HandleFunc(path+"/{id}/", deny)
	if t.tagged() {
		mux.HandleFunc(t.tagsPath(), denyTags)
		mux.HandleFunc(t.tagsPath()+"/", denyTags)
	}
}
