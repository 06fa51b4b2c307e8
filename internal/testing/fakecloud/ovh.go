package fakecloud

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

type ovhState struct {
	outages    map[string]Outage
	quirks     Quirks
	operations map[string]*operation
	// countdowns are the reads left until a quirk ends, by object.
	countdowns map[string]int
	// models are the gateways' sizes that have no QoS policy.
	models map[string]string
	// appliedRules are each security group's rules after the last write through v2.
	appliedRules map[string][]v2Rule
	localZones   map[string]bool
}

func newOVHState() ovhState {
	return ovhState{
		outages: map[string]Outage{}, operations: map[string]*operation{}, countdowns: map[string]int{}, models: map[string]string{},
		appliedRules: map[string][]v2Rule{}, localZones: map[string]bool{},
	}
}

// ovhCall is one authenticated request. Its region is set on regional routes.
type ovhCall struct {
	call
	*Cloud
	reply http.Header
}

type ovhFace struct {
	cloud *Cloud
	mux   *http.ServeMux
}

type ovhAnswer func(c ovhCall) (any, *refusal)

// OVH is the face of OVHcloud's API, under /1.0, /v2 and /auth.
func (c *Cloud) OVH() http.Handler {
	f := ovhFace{c, http.NewServeMux()}
	f.mux.HandleFunc("GET /1.0/auth/time", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, time.Now().Unix()) })
	f.mux.HandleFunc("POST /auth/oauth2/token", func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret || r.PostFormValue("scope") != "all" {
			writeJSON(w, http.StatusUnauthorized, attributes{"error": "invalid_client"})
			return
		}
		writeJSON(w, http.StatusOK, attributes{"access_token": AccessToken, "token_type": "Bearer", "expires_in": 3600})
	})
	f.handle("/", func(ovhCall) (any, *refusal) { return nil, noSuchRoute() })
	f.handle("GET /1.0/auth/details", func(ovhCall) (any, *refusal) { return attributes{"account": "demo", "method": "account"}, nil })
	f.handle("GET /1.0/cloud/project", func(c ovhCall) (any, *refusal) { return []string{c.who.project}, nil })
	f.projectRoutes()
	f.vRackRoutes()
	f.networkRoutes()
	f.gatewayRoutes()
	f.floatingIPRoutes()
	f.neighbourRoutes()
	f.v2Routes()
	f.securityGroupRoutes()
	return f.mux
}

func noSuchRoute() *refusal {
	return refuse(http.StatusNotFound, "", "Got an invalid (or empty) URL")
}

func notFound(what, id string) *refusal {
	return refuse(http.StatusNotFound, "", "The requested %s (id = %s) does not exist", what, id)
}

// handle expands P, R and V in a pattern to the project's, the region's and v2's prefix.
func (f ovhFace) handle(pattern string, answer ovhAnswer) {
	pattern = strings.NewReplacer(" P", " /1.0/cloud/project/{project}", " R", " /1.0/cloud/project/{project}/region/{region}",
		" V", " /v2/publicCloud/project/{project}").Replace(pattern)
	f.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Ovh-Queryid", "EU.ext-1."+hexID())
		w.Header().Set(ActionHeader, iamAction(r))
		if status, code, message := authenticate(r); code != "" {
			writeJSON(w, status, attributes{"errorCode": code, "httpCode": fmt.Sprint(status, " ", http.StatusText(status)), "message": message})
			return
		}
		f.cloud.mu.Lock()
		defer f.cloud.mu.Unlock()
		body, err := ovhCall{call{r, f.cloud.regions[r.PathValue("region")], caller{project: f.cloud.projects["demo"]}}, f.cloud, w.Header()}.run(answer)
		if err == nil {
			writeJSON(w, http.StatusOK, f.cloud.ovh.quirks.omitFrom(body))
			return
		}
		status := err.status
		if status == http.StatusConflict && err.Type == "SubnetInUse" {
			status = http.StatusBadRequest
		}
		class := "Client::" + strings.ReplaceAll(http.StatusText(status), " ", "")
		if strings.HasPrefix(err.Type, "::") {
			class += err.Type
		}
		writeJSON(w, status, attributes{"class": class, "message": err.Message})
	})
}

func (c ovhCall) run(answer ovhAnswer) (any, *refusal) {
	switch project, region := c.PathValue("project"), c.PathValue("region"); {
	case project != "" && project != c.who.project:
		return nil, refuse(http.StatusNotFound, "", "This service does not exist")
	case region != "" && c.region == nil:
		return nil, refuse(http.StatusBadRequest, "", "Invalid region parameter")
	case c.hasEmptyName():
		return nil, refuse(http.StatusBadRequest, "", "name must not be empty")
	case c.lacksFeature() != nil:
		return nil, c.lacksFeature()
	case region != "" && c.ovh.outages[region].Hidden && !strings.HasSuffix(c.URL.Path, region):
		if last := c.Pattern[strings.LastIndex(c.Pattern, "/")+1:]; c.Method == http.MethodGet && !strings.HasPrefix(last, "{") {
			return rawJSON(cmp.Or(c.ovh.outages[region].Listing, "[]")), nil
		}
		return nil, notFound("object", c.PathValue("id"))
	}
	return answer(c)
}

// hasEmptyName reports a name that OVHcloud's provider never sends, so that nothing shows it to work.
func (c ovhCall) hasEmptyName() bool {
	body, _ := io.ReadAll(c.Body)
	c.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte(`"name":""`))
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }
