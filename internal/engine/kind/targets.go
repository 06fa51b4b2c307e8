package kind

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// Targets are the objects that the values of the arguments refer to.
func Targets(attributes []field.Attribute, values field.Values) (refs []cloud.Ref) {
	for _, attribute := range attributes {
		value := values[attribute.Name]
		if !field.Has(value) {
			continue
		}
		elements := []tftypes.Value{value}
		if shape := attribute.Type.Shape; shape == field.ListShape || shape == field.SetShape || shape == field.ObjectsShape {
			elements = field.Elements(value)
		}
		for _, element := range elements {
			if len(attribute.Type.Members) > 0 {
				refs = append(refs, Targets(attribute.Type.Members, field.Split(element))...)
			} else if attribute.Target != "" && cloud.IsUUID(field.AsText(element)) {
				refs = append(refs, cloud.Ref{Kind: attribute.Target, ID: cloud.CanonicalID(field.AsText(element))})
			}
		}
	}
	return refs
}
