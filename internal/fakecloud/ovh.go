package fakecloud

import (
	"bytes"
	"cmp"
	"crypto/sha1" //nolint:gosec // OVHcloud signs with it
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The credentials that the OVHcloud face takes. They are for the project demo.
const (
	ApplicationKey    = "demo-application-key"
	ApplicationSecret = "demo-application-secret"
	ConsumerKey       = "demo-consumer-key"
	ClientID          = "demo-client"
	ClientSecret      = "demo-client-secret"
	AccessToken       = "demo-access-token"
	// VRack is the project's vRack.
	VRack = "pn-48275"
)

// Outage is how a region's trouble shows in OVHcloud's API. The real answers are not known, so each is a
// switch. Routes that fail outright are the fault proxy's job.
type Outage struct {
	// Unlisted drops the region from the project's list.
	Unlisted bool
	// Status and NetworkStatus replace UP for the region and its network service.
	Status, NetworkStatus string
	// Hidden answers 404 for the region's objects, and Listing, such as [] or null, for its listings.
	Hidden  bool
	Listing string
	// OutOfVRack drops the region from the global listings.
	OutOfVRack bool
	// V2 is what API v2 does: "maintenance", "404", "unknown" or "absent".
	V2 string
}

// Quirks are odd things that a healthy API does.
type Quirks struct {
	// NewDenials is how many reads of a new network answer 404.
	NewDenials int
	// Polls is how many polls an operation stays in progress for.
	Polls int
	// SubOperations gives the new object's ID in a sub-operation only.
	SubOperations bool
	// TwoInterfaces shows a second interface on each of a gateway's subnets.
	TwoInterfaces bool
	// Lingering is how many reads a deleted floating IP still shows for.
	Lingering int
}

type ovhState struct {
	outages    map[string]Outage
	quirks     Quirks
	operations map[string]*operation
	// countdowns are the reads left until a quirk ends, by object.
	countdowns map[string]int
	// models are the gateways' sizes that have no QoS policy.
	models map[string]string
}

func newOVHState() ovhState {
	return ovhState{outages: map[string]Outage{}, operations: map[string]*operation{}, countdowns: map[string]int{}, models: map[string]string{}}
}

// SetOutage starts a region's outage, or with the zero value ends it.
func (c *Cloud) SetOutage(region string, outage Outage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ovh.outages[region] = outage
}

// SetQuirks replaces the quirks.
func (c *Cloud) SetQuirks(quirks Quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ovh.quirks = quirks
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
	f.v2Routes()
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
		if status, code, message := authenticate(r); code != "" {
			writeJSON(w, status, attributes{"errorCode": code, "httpCode": fmt.Sprint(status, " ", http.StatusText(status)), "message": message})
			return
		}
		f.cloud.mu.Lock()
		defer f.cloud.mu.Unlock()
		body, err := ovhCall{call{r, f.cloud.regions[r.PathValue("region")], caller{project: f.cloud.projects["demo"]}}, f.cloud, w.Header()}.run(answer)
		if err == nil {
			writeJSON(w, http.StatusOK, body)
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
	case region != "" && c.ovh.outages[region].Hidden && !strings.HasSuffix(c.URL.Path, region):
		if last := c.Pattern[strings.LastIndex(c.Pattern, "/")+1:]; c.Method == http.MethodGet && !strings.HasPrefix(last, "{") {
			return rawJSON(cmp.Or(c.ovh.outages[region].Listing, "[]")), nil
		}
		return nil, notFound("object", c.PathValue("id"))
	}
	return answer(c)
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

func authenticate(r *http.Request) (status int, code, message string) {
	if bearer := r.Header.Get("Authorization"); bearer != "" {
		if bearer != "Bearer "+AccessToken {
			return http.StatusUnauthorized, "INVALID_TOKEN", "You must login first"
		}
		return 0, "", ""
	}
	if r.Header.Get("X-Ovh-Application") != ApplicationKey || r.Header.Get("X-Ovh-Consumer") != ConsumerKey {
		return http.StatusForbidden, "INVALID_CREDENTIAL", "This credential is not valid"
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	signed := strings.Join([]string{ApplicationSecret, ConsumerKey, r.Method, "http://" + r.Host + r.URL.RequestURI(), string(body), r.Header.Get("X-Ovh-Timestamp")}, "+")
	if r.Header.Get("X-Ovh-Signature") != fmt.Sprintf("$1$%x", sha1.Sum([]byte(signed))) { //nolint:gosec // OVHcloud signs with it
		return http.StatusBadRequest, "INVALID_SIGNATURE", "Invalid signature"
	}
	return 0, "", ""
}

func (f ovhFace) projectRoutes() {
	f.handle("GET P", func(c ovhCall) (any, *refusal) { return attributes{"project_id": c.who.project, "status": "ok"}, nil })
	f.handle("GET P/vrack", func(ovhCall) (any, *refusal) { return attributes{"id": VRack, "name": "demo", "description": ""}, nil })
	f.handle("GET P/region", func(c ovhCall) (any, *refusal) {
		return slices.DeleteFunc(slices.Clone(c.options.Regions), func(name string) bool { return c.ovh.outages[name].Unlisted }), nil
	})
	f.handle("GET R", func(c ovhCall) (any, *refusal) {
		outage := c.ovh.outages[c.region.name]
		return attributes{"name": c.region.name, "type": "region", "status": cmp.Or(outage.Status, "UP"), "services": []attributes{
			{"name": "network", "status": cmp.Or(outage.NetworkStatus, "UP"), "endpoint": ""},
		}}, nil
	})
	f.handle("GET P/operation/{id}", func(c ovhCall) (any, *refusal) {
		o := c.ovh.operations[c.PathValue("id")]
		if o == nil {
			return nil, notFound("operation", c.PathValue("id"))
		}
		o.polls--
		return o.show(c.ovh.quirks), nil
	})
}

// operation has done its work by the time it is answered with, and only reports it late.
type operation struct {
	id, action, region, resourceID string
	polls                          int
}

func (c ovhCall) operate(action, resourceID string) attributes {
	o := &operation{id: hexID(), action: action, region: c.region.name, resourceID: resourceID, polls: c.ovh.quirks.Polls + 1}
	c.ovh.operations[o.id] = o
	return o.show(c.ovh.quirks)
}

func (o *operation) show(quirks Quirks) attributes {
	step := attributes{"id": o.id, "action": o.action, "status": "in-progress", "progress": 0, "resourceId": nil, "regions": []string{o.region}}
	if o.polls <= 0 {
		step["status"], step["resourceId"] = "completed", o.resourceID
	}
	if !quirks.SubOperations {
		return step
	}
	return attributes{"id": o.id, "action": o.action, "status": step["status"], "progress": 0, "resourceId": nil, "subOperations": []attributes{step}}
}

// countDown reports whether a quirk still holds for an object, and uses one read of it up.
func (c ovhCall) countDown(id string) bool {
	c.ovh.countdowns[id]--
	return c.ovh.countdowns[id] >= 0
}
