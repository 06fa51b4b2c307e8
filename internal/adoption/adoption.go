// Package adoption writes configuration and import blocks for a project's live network.
package adoption

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/catalog"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/hclgen"
	"terraform-provider-holdfast/internal/importid"
	"terraform-provider-holdfast/internal/kind"
	"terraform-provider-holdfast/internal/survey"
	"terraform-provider-holdfast/internal/workdir"
)

// Adopted is one import.
type Adopted struct {
	Address string `json:"address"`
	ID      string `json:"id"`
}

// Adoption is the two files in the making.
type Adoption struct {
	Config, Imports hclgen.File
	Adopted         []Adopted

	marks     kind.Marks
	names     names
	held      map[cloud.Ref]workdir.Instance
	addresses map[cloud.Ref]string
}

// New leaves out what the state holds, and takes no name that the module has.
func New(module workdir.Module, state []workdir.Instance, marks kind.Marks) *Adoption {
	a := &Adoption{
		Config:  hclgen.NewFile("Written by `holdfast adopt`, and yours to edit."),
		Imports: hclgen.NewFile("Written by `holdfast adopt`. Delete this file once it is applied."),
		marks:   marks, names: names{}, held: survey.Held(state), addresses: map[cloud.Ref]string{},
	}
	for _, block := range module.Blocks("resource") {
		a.names[block.Labels[0]+"."+block.Labels[1]] = true
	}
	for ref, instance := range a.held {
		if instance.Module == "" && strings.HasPrefix(instance.Type, kind.TypeName("")) {
			a.addresses[ref] = instance.Address()
		}
	}
	if module.Requirements() == nil {
		a.Config.Require()
	}
	return a
}

// Add adopts one region. suffix keeps its names apart from other regions'.
func (a *Adoption) Add(s survey.Survey, suffix string) {
	chosen := cloud.Where(s.Visible, func(object cloud.Object) bool {
		_, held := a.held[survey.RefOf(object)]
		return !held && object.Kind() != cloud.KindAssociation && isChosen(s, object) // a floating IP's port_id says the same
	})
	for _, object := range s.Visible {
		if a.needsPin(s, object, chosen) {
			body := a.declare(s, object, kind.PinName(object.Kind()), suffix)
			hclgen.Set(body, "filter", hclgen.Object([]hclgen.Member{{Name: kind.ID, Expression: hclgen.Quote(object.Key())}}))
		}
	}
	for _, object := range chosen {
		entry := catalog.Of(object.Kind())
		body := a.declare(s, object, entry.TypeName(), suffix)
		for _, member := range a.members(entry.Attributes(), a.arguments(entry, object)) {
			hclgen.Set(body, member.Name, member.Expression)
		}
	}
}

// isChosen includes what cannot carry marks, such as a rule, if its parent is chosen.
func isChosen(s survey.Survey, object cloud.Object) bool {
	return s.Own(object) && slices.ContainsFunc(s.Chosen, func(chosen cloud.Object) bool {
		ref := survey.RefOf(chosen)
		return ref == survey.RefOf(object) || ref == object.Parent() && catalog.Of(object.Kind()).Label() == ""
	})
}

// needsPin is true for other projects' networks, and for anything else that is built on but not adopted.
func (a *Adoption) needsPin(s survey.Survey, object cloud.Object, chosen []cloud.Object) bool {
	ref := survey.RefOf(object)
	if a.addresses[ref] != "" || object.Kind() == cloud.KindPort || slices.ContainsFunc(chosen, func(o cloud.Object) bool { return survey.RefOf(o) == ref }) {
		return false
	}
	if object.Kind() == cloud.KindNetwork && object.Base().ProjectID != s.Project {
		return len(chosen) > 0
	}
	return slices.ContainsFunc(chosen, func(user cloud.Object) bool { return slices.Contains(survey.Links(user), ref) })
}

func (a *Adoption) declare(s survey.Survey, object cloud.Object, typeName, suffix string) *hclwrite.Body {
	title := strings.TrimPrefix(survey.Title(object), a.marks.Prefix)
	if parent, ok := s.Find(object.Parent()); ok && object.Base().Name.Value == "" {
		title = strings.TrimPrefix(survey.Title(parent), a.marks.Prefix) + " " + title
	}
	name := a.names.claim(typeName, title+" "+suffix)
	adopted := Adopted{typeName + "." + name, importid.Format(object)}
	a.addresses[survey.RefOf(object)], a.Adopted = adopted.Address, append(a.Adopted, adopted)
	a.Imports.Import(adopted.Address, adopted.ID)
	body := a.Config.Block("resource", typeName, name)
	hclgen.Set(body, kind.Region, hclgen.Quote(object.Base().Region))
	return body
}

// arguments are the object's values as a configuration would give them.
func (a *Adoption) arguments(entry catalog.Entry, object cloud.Object) field.Values {
	values := entry.Values(object)
	delete(values, kind.Region)
	if label := string(entry.Label()); label != "" {
		values[label] = field.String(strings.TrimPrefix(values.Text(label), a.marks.Prefix))
		values[kind.Tags] = kind.TagSet.Encode(cloud.Where(values.Texts(kind.Tags), func(tag string) bool { return !slices.Contains(a.marks.Tags, tag) }))
	}
	for _, attribute := range entry.Attributes() {
		switch {
		case attribute.Is(field.CreateOnly): // what the cloud would add by itself is adopted one by one
			values[attribute.Name] = field.Flag.Encode(true)
		case attribute.Links == cloud.KindPort && a.addresses[cloud.Ref{Kind: cloud.KindPort, ID: values.Text(attribute.Name)}] == "":
			delete(values, attribute.Name) // a port that the cloud owns is left to it
		}
	}
	return values
}

func (a *Adoption) members(attributes []field.Attribute, values field.Values) (members []hclgen.Member) {
	for _, attribute := range attributes {
		value := values[attribute.Name]
		// An empty list says "none" only where leaving it out would mean the cloud's choice.
		silent := field.Blank(value) && (attribute.Type.Shape == field.StringShape || attribute.Is(field.Undone|field.Immutable|field.Local))
		if !value.IsNull() && !silent && !attribute.Is(field.Computed|field.Implied) && !field.Equal(value, attribute.Usual) {
			members = append(members, hclgen.Member{Name: attribute.Name, Expression: a.expression(attribute, value)})
		}
	}
	rank := func(m hclgen.Member) int { return slices.Index([]string{kind.Tags, kind.Description, "name"}, m.Name) }
	slices.SortStableFunc(members, func(x, y hclgen.Member) int { return rank(y) - rank(x) })
	return members
}

func (a *Adoption) expression(attribute field.Attribute, value tftypes.Value) string {
	text := func(value tftypes.Value) string {
		if address := a.addresses[cloud.Ref{Kind: attribute.Links, ID: field.AsText(value)}]; address != "" {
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
