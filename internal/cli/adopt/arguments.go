package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

// arguments are the object's values as a configuration would give them.
func (a *Adoption) arguments(entry resources.Entry, object cloud.Object) field.Values {
	values := entry.Values(object)
	delete(values, kind.Region)
	if label := string(entry.Label()); label != "" {
		values[label] = field.String(strings.TrimPrefix(values.Text(label), a.defaults.Prefix))
		values[kind.Tags] = kind.TagSet.Encode(cloud.Where(values.Texts(kind.Tags), func(tag string) bool { return !slices.Contains(a.defaults.Tags, tag) }))
	}
	for _, attribute := range entry.Attributes() {
		switch {
		case attribute.Is(field.CreateOnly): // what the cloud would add by itself is adopted one by one
			values[attribute.Name] = field.Flag.Encode(true)
		case attribute.Target == cloud.KindPort && a.addresses[cloud.Ref{Kind: cloud.KindPort, ID: values.Text(attribute.Name)}] == "":
			delete(values, attribute.Name) // a port that the cloud owns is left to it
		}
	}
	return values
}

func (a *Adoption) members(attributes []field.Attribute, values field.Values) (members []hclgen.Member) {
	for _, attribute := range attributes {
		value := values[attribute.Name]
		// An empty list says "none" only where leaving it out would mean the cloud's choice.
		silent := field.Blank(value) && (attribute.Type.Shape == field.StringShape || attribute.Is(field.Clearable|field.Immutable|field.Local))
		if !value.IsNull() && !silent && !attribute.Is(field.Computed|field.NotGenerated) && !field.Equal(value, attribute.CloudDefault) {
			members = append(members, hclgen.Member{Name: attribute.Name, Expression: a.expression(attribute, value)})
		}
	}
	rank := func(m hclgen.Member) int { return slices.Index([]string{kind.Tags, kind.Description, "name"}, m.Name) }
	slices.SortStableFunc(members, func(x, y hclgen.Member) int { return rank(y) - rank(x) })
	return members
}

func (a *Adoption) expression(attribute field.Attribute, value tftypes.Value) string {
	text := func(value tftypes.Value) string {
		if address := a.addresses[cloud.Ref{Kind: attribute.Target, ID: field.AsText(value)}]; address != "" {
			return address + ".id"
		}
		return hclgen.Quote(field.AsText(value))
	}
	switch attribute.Type.Shape {
	case field.BoolShape:
		return fmt.Sprint(field.AsFlag(value))
	case field.NumberShape:
		return fmt.Sprint(field.AsNumber(value))
	case field.ListShape, field.SetShape:
		return hclgen.List(cloud.Each(field.Elements(value), text))
	case field.ObjectsShape:
		return hclgen.List(cloud.Each(field.Elements(value), func(element tftypes.Value) string {
			return hclgen.Object(a.members(attribute.Type.Members, field.Split(element)))
		}))
	default:
		return text(value)
	}
}
