package kind

import (
	"encoding/json"

	"terraform-provider-holdfast/internal/cloud"
)

// Move maps another provider's state to an object. It is a pure function: the provider may not be configured.
// A reference may be left in its other spelling; the first read resolves it.
type Move[T cloud.Object] struct {
	From string
	Map  func(state []byte) (T, error)
}

// MoveFrom declares a move from a type whose state has the JSON form S.
func MoveFrom[S any, T cloud.Object](typeName string, convert func(S) (T, error)) Move[T] {
	return Move[T]{From: typeName, Map: func(state []byte) (T, error) {
		var source S
		if err := json.Unmarshal(state, &source); err != nil {
			var zero T
			return zero, cloud.Fail(cloud.Invalid, "its state has an unexpected form", "%v. Refresh it with that provider's latest version, or import the object instead.", err)
		}
		return convert(source)
	}}
}

// OpenStackMeta is what the OpenStack provider stores for most types.
type OpenStackMeta struct {
	ID          string              `json:"id"`
	Region      string              `json:"region"`
	TenantID    string              `json:"tenant_id"`
	Name        cloud.Opt[string]   `json:"name"`
	Description cloud.Opt[string]   `json:"description"`
	AllTags     cloud.Opt[[]string] `json:"all_tags"`
}

// Meta converts it.
func (m OpenStackMeta) Meta() cloud.Meta {
	return cloud.Meta{ID: m.ID, Region: m.Region, ProjectID: m.TenantID, Name: m.Name, Description: m.Description, Tags: m.AllTags}
}

// OVHMeta is what the OVH provider stores for most types.
type OVHMeta struct {
	ID          string            `json:"id"`
	Region      string            `json:"region"`
	Project     string            `json:"service_name"`
	Name        cloud.Opt[string] `json:"name"`
	Description cloud.Opt[string] `json:"description"`
}

// Meta converts it.
func (m OVHMeta) Meta() cloud.Meta {
	return cloud.Meta{ID: m.ID, Region: m.Region, ProjectID: m.Project, Name: m.Name, Description: m.Description}
}

// Unmovable refuses a move, and gives the blocks that do the job instead.
func Unmovable(reason string, importIDs ...string) error {
	refusal := cloud.Fail(cloud.Unsupported, reason,
		"Run `holdfast migrate`, or replace the moved block with these. Nothing in the cloud changes.\n\n"+
			"  removed {\n    from = <the old address>\n    lifecycle {\n      destroy = false\n    }\n  }")
	for _, id := range importIDs {
		refusal = refusal.Adding("  import {\n    to = <a new address>\n    id = %q\n  }", id)
	}
	return refusal
}
