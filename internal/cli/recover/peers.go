package recover

import (
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// plannedValues are a plan's in Holdfast's terms, if its type is Holdfast's or has a counterpart.
func plannedValues(typeName string, after []byte) (resources.Entry, field.Values, bool) {
	if entry, own := resources.ForType(typeName); own {
		values, err := inventory.Values(entry, after)
		return entry, values, err == nil
	}
	plan, _ := peer.ParseState(after) // the CLI wrote it
	return peer.Resource(typeName).Planned(plan)
}

func importID(typeName string, object cloud.Object, after []byte) string {
	if peer.Provider(typeName) == "" {
		return importid.Format(object)
	}
	plan, _ := peer.ParseState(after)
	return peer.Resource(typeName).ImportID(object, plan)
}
