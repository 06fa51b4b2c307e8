package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

// written are the attributes that a configuration of the object has, and their values.
func written(object cloud.Object) ([]field.Attribute, field.Values) {
	entry := inventory.EntryOf(object)
	values, _, _ := entry.Arguments(object) // the object was chosen
	return cloud.Where(entry.Attributes(), func(a field.Attribute) bool { return !a.Is(field.Computed | field.NotGenerated) }), values
}

func (w writer) fill(body *hclwrite.Body, object cloud.Object) {
	attributes, values := written(object)
	delete(values, kind.Region)
	w.removeDefaults(object, values)
	for i, attribute := range attributes {
		if parent := object.Parent(); attribute.Target == "" && attribute.Type.Shape == field.StringShape && cloud.IsUUID(parent.ID) && values.Text(attribute.Name) == parent.ID {
			attributes[i].Target = parent.Kind // which varies, so the field cannot declare it
		}
		if attribute.Is(field.Clearable) && attribute.Type.Shape == field.StringShape && w.isClouds(cloud.Ref{Kind: attribute.Target, ID: values.Text(attribute.Name)}) {
			delete(values, attribute.Name)
		}
	}
	for _, member := range w.members(attributes, values) {
		hclgen.Set(body, member.Name, member.Expression)
	}
	_, refused, _ := inventory.EntryOf(object).Arguments(object)
	for _, reason := range refused {
		body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + reason + "\n")}}) // it quotes the value
	}
}

// removeDefaults takes out the prefix and the tags that the provider block adds.
func (w writer) removeDefaults(object cloud.Object, values field.Values) {
	label := inventory.EntryOf(object).Label()
	if label == "" {
		return
	}
	tags := object.Base().Tags
	name, prefixed := strings.CutPrefix(values.Text(string(label)), w.Defaults.Prefix)
	if !prefixed && label.Of(object).Set || tags.Set && slices.ContainsFunc(w.Defaults.Tags, func(tag string) bool { return !slices.Contains(tags.Value, tag) }) {
		w.Unmarked++
	}
	values[string(label)] = field.String(name)
	values[kind.Tags] = kind.TagSet.Encode(cloud.Where(values.Texts(kind.Tags), func(tag string) bool { return !slices.Contains(w.Defaults.Tags, tag) }))
}

func (w writer) members(attributes []field.Attribute, values field.Values) (members []hclgen.Member) {
	for _, attribute := range attributes {
		value := values[attribute.Name]
		// An empty list says "none" only where leaving it out would mean the cloud's choice.
		silent := field.Blank(value) && (attribute.Type.Shape == field.StringShape || attribute.Is(field.Clearable|field.Immutable|field.Local))
		if !value.IsNull() && !silent && !attribute.Is(field.Computed|field.NotGenerated) && !field.Equal(value, attribute.CloudDefault) {
			members = append(members, hclgen.Member{Name: attribute.Name, Expression: w.expression(attribute, value)})
		}
	}
	rank := func(m hclgen.Member) int { return slices.Index([]string{kind.Tags, kind.Description, "name"}, m.Name) }
	slices.SortStableFunc(members, func(x, y hclgen.Member) int { return rank(y) - rank(x) })
	return members
}

func (w writer) expression(attribute field.Attribute, value tftypes.Value) string {
	text := func(value tftypes.Value) string {
		if address := w.addresses[cloud.Ref{Kind: attribute.Target, ID: field.AsText(value)}]; address != "" {
			return address + ".id"
		}
		return hclgen.Quote(field.AsText(value))
	}
	object := func(value tftypes.Value) string {
		return hclgen.Object(w.members(attribute.Type.Members, field.Split(value)))
	}
	switch attribute.Type.Shape {
	case field.BoolShape:
		return fmt.Sprint(field.AsFlag(value))
	case field.NumberShape:
		return fmt.Sprint(field.AsNumber(value))
	case field.ListShape, field.SetShape:
		return hclgen.List(cloud.Each(field.Elements(value), text))
	case field.ObjectShape:
		return object(value)
	case field.ObjectsShape:
		return hclgen.List(cloud.Each(field.Elements(value), object))
	case field.MapShape:
		entries := field.Split(value)
		return hclgen.Object(cloud.Each(slices.Sorted(maps.Keys(entries)), func(key string) hclgen.Member {
			return hclgen.Member{Name: hclgen.Quote(key), Expression: text(entries[key])}
		}))
	default:
		return text(value)
	}
}
