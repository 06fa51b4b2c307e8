package cli

import (
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
)

// listed is an object in a command's output.
type listed struct {
	Region   string   `json:"region"`
	Type     string   `json:"type"`
	ID       string   `json:"id"`
	ImportID string   `json:"import_id"`
	Name     string   `json:"name"`
	Detail   string   `json:"detail"`
	Tags     []string `json:"tags"`
	Reason   string   `json:"reason,omitempty"`
}

func list(object cloud.Object) listed {
	meta := object.Base()
	return listed{
		Region: meta.Region, Type: kind.TypeName(object.Kind()), ID: meta.ID, ImportID: importid.Format(object),
		Name: meta.Name.Or(meta.Description.Value), Detail: inventory.Detail(object), Tags: append([]string{}, meta.Tags.Value...),
	}
}

func (l listed) row() []string { return []string{l.Region, l.Type, l.ID, l.Name, l.Detail, l.Reason} }
