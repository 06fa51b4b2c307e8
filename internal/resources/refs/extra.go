package refs

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// ExtraField declares `extra_attributes`.
func ExtraField[T cloud.Object]() field.Field[T] {
	return field.Of("extra_attributes", field.Map(field.Verbatim), func(o *T) *cloud.Opt[map[string]string] { return &cloud.MetaOf(o).Extra },
		field.Immutable|field.Hidden|field.Local, "Further attributes for the create request, for a vendor's extensions. They are sent as given, as strings, and never read back.")
}
