package inventory

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/resources"
)

// Links are the objects that an object's arguments point to.
func Links(object cloud.Object) []cloud.Ref {
	entry := resources.Of(object.Kind())
	return links(entry.Attributes(), entry.Values(object))
}

func links(attributes []field.Attribute, values field.Values) (refs []cloud.Ref) {
	for _, attribute := range attributes {
		switch value := values[attribute.Name]; {
		case attribute.Is(field.NotGenerated) || field.Blank(value):
		case attribute.Type.Shape == field.ObjectsShape:
			for _, element := range field.Elements(value) {
				refs = append(refs, links(attribute.Type.Members, field.Split(element))...)
			}
		case attribute.Target == "":
		case attribute.Type.Shape == field.StringShape:
			refs = append(refs, cloud.Ref{Kind: attribute.Target, ID: field.AsText(value)})
		default:
			refs = append(refs, cloud.Each(values.Texts(attribute.Name), func(id string) cloud.Ref { return cloud.Ref{Kind: attribute.Target, ID: id} })...)
		}
	}
	return refs
}
