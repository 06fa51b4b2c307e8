// Package fakecloud is one in-memory model behind three faces: Keystone, Neutron and OVHcloud's API.
// It serves the tests and the demo, and is not in the release binary. The contract suite holds it to real
// Neutron; where they differ, this one is wrong. It shares no code with the provider, so that it cannot
// share a mistake.
package fakecloud

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/google/uuid"
)

// Password is every user's.
const Password = "local-only"

// Options choose what kind of cloud it is.
type Options struct {
	Regions []string
	// OVH lets members use vRack segments and gateway QoS policies, as on OVHcloud's Neutron.
	OVH bool
	// Without are the Neutron extensions that it lacks: standard-attr-tag and port-security.
	Without []string
}

// Cloud is the model. Each project has one user of the same name, and "admin" is an admin.
type Cloud struct {
	options Options

	mu       sync.Mutex
	regions  map[string]*region
	projects map[string]string // name to ID
	tokens   map[string]caller
	ovh      ovhState
}

// caller is who a request comes from.
type caller struct {
	project string
	admin   bool
}

// New has the projects admin, demo and partner, and an external network Ext-Net in each region.
func New(options Options) *Cloud {
	c := &Cloud{options: options, regions: map[string]*region{}, projects: map[string]string{}, tokens: map[string]caller{}, ovh: newOVHState()}
	for _, name := range []string{"admin", "demo", "partner"} {
		c.projects[name] = hexID()
	}
	admin := caller{c.projects["admin"], true}
	for i, name := range options.Regions {
		r := newRegion(name, options)
		c.regions[name] = r
		external, _ := networks.create(r, admin, attributes{"name": "Ext-Net", "router:external": true})
		_, _ = subnets.create(r, admin, attributes{"network_id": external.ID, "ip_version": 4, "cidr": fmt.Sprintf("198.18.%d.0/21", 8*(i+1)), "enable_dhcp": false})
	}
	return c
}

// ProjectID is the ID of the named project.
func (c *Cloud) ProjectID(name string) string { return c.projects[name] }

func hexID() string { return strings.ReplaceAll(uuid.NewString(), "-", "") }

// attributes are a request's JSON object, whose keys matter as much as its values.
type attributes map[string]any

func (a attributes) has(key string) bool {
	_, ok := a[key]
	return ok
}

func (a attributes) text(key string) string {
	text, _ := a[key].(string)
	return text
}

// recast copies a value into another type through JSON.
func recast(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// refusal is a Neutron error. The OVHcloud face rewords it.
type refusal struct {
	status  int
	Type    string `json:"type"`
	Message string `json:"message"`
	Detail  string `json:"detail"`
}

func refuse(status int, kind, format string, args ...any) *refusal {
	return &refusal{status: status, Type: kind, Message: fmt.Sprintf(format, args...)}
}

func conflict(kind, format string, args ...any) *refusal {
	return refuse(http.StatusConflict, kind, format, args...)
}

func invalid(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "InvalidInput", "Invalid input for operation: "+format+".", args...)
}

func forbidden(rule string) *refusal {
	return refuse(http.StatusForbidden, "PolicyNotAuthorized", "(rule:%s) is disallowed by policy", rule)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have left
}

// nullable is text that is null in JSON when it is empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

func (n *nullable) UnmarshalJSON(data []byte) error {
	*n = ""
	return json.Unmarshal(data, (*string)(n))
}
