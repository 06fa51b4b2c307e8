package faultproxy

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
)

// notFoundTypes has the collections that [FreezeByListing] copies.
var notFoundTypes = map[string]string{
	"networks": "NetworkNotFound", "subnets": "SubnetNotFound", "ports": "PortNotFound", "routers": "RouterNotFound", "floatingips": "FloatingIPNotFound",
	"rbac-policies": "RbacPolicyNotFound", "security-groups": "SecurityGroupNotFound", "security-group-rules": "SecurityGroupRuleNotFound",
}

// row is one of Neutron's objects, of any collection.
type row map[string]any

// FreezeByListing copies a real Neutron through its API: the main collections, as the writer sees them.
func FreezeByListing(write *http.Request, database http.Handler) Fault {
	copied := map[string][]row{}
	for collection := range notFoundTypes {
		request := httptest.NewRequestWithContext(write.Context(), http.MethodGet, "http://"+write.Host+"/v2.0/"+collection, nil)
		request.Header.Set("X-Auth-Token", write.Header.Get("X-Auth-Token"))
		recorder := httptest.NewRecorder()
		database.ServeHTTP(recorder, request)
		var answer map[string][]row
		if json.Unmarshal(recorder.Body.Bytes(), &answer) == nil {
			copied[collection] = answer[pluralKey(collection)]
		}
	}
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		collection, id, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v2.0/"), "/")
		if rows, ok := copied[collection]; ok && !strings.Contains(id, "/") {
			answerFrom(rows, collection, id, r.URL.Query())(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func pluralKey(collection string) string { return strings.ReplaceAll(collection, "-", "_") }

// answerFrom gives one row, or all that match in one page.
func answerFrom(rows []row, collection, id string, query url.Values) Fault {
	if id != "" {
		query.Set("id", id)
	}
	found := []row{}
	for _, r := range rows {
		if r.matches(query) {
			shown := maps.Clone(r)
			maps.DeleteFunc(shown, func(name string, _ any) bool { return query.Has("fields") && !slices.Contains(query["fields"], name) })
			found = append(found, shown)
		}
	}
	body, _ := json.Marshal(map[string][]row{pluralKey(collection): found})
	if id != "" {
		if len(found) == 0 {
			return NeutronError(http.StatusNotFound, notFoundTypes[collection], id+" could not be found.")
		}
		singular := strings.TrimSuffix(strings.Replace(pluralKey(collection), "policies", "policy", 1), "s")
		body, _ = json.Marshal(map[string]row{singular: found[0]})
	}
	return Answer(http.StatusOK, string(body))
}

// matches follows the filters on a row's own attributes. A list matches if it holds the value, as fixed_ips does
// for subnet_id=UUID.
func (r row) matches(query url.Values) bool {
	for name, wanted := range query {
		value, filters := r[name]
		_, isList := value.([]any)
		if filters && !slices.ContainsFunc(wanted, func(text string) bool {
			return strings.EqualFold(fmt.Sprint(value), text) || isList && strings.Contains(fmt.Sprint(value), strings.Replace(text, "=", ":", 1))
		}) {
			return false
		}
	}
	return true
}
