// Package survey lists everything in a region, and relates objects to each other and to a state.
package survey

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/catalog"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/inventory"
	"terraform-provider-holdfast/internal/kind"
	"terraform-provider-holdfast/internal/lookup"
	"terraform-provider-holdfast/internal/workdir"
)

// Survey is one region's objects, each kind after those that it depends on.
type Survey struct {
	Project string
	// Visible includes other projects' objects, and those that the cloud manages.
	Visible []cloud.Object
	// Chosen are the project's own, narrowed by the marks if any were given.
	Chosen []cloud.Object
}

// Region is a survey, or the reason why there is none.
type Region = inventory.Answer[Survey]

// Take surveys the named regions, or all. marks is a filter on tags and the name prefix, and may be empty.
func Take(ctx context.Context, session *inventory.Session, names []string, marks field.Values) ([]Region, error) {
	project, err := session.Backend.Project(ctx)
	if err != nil {
		return nil, err
	}
	regions, err := session.RegionsOr(ctx, names)
	if err != nil {
		return nil, err
	}
	surveys := inventory.AskServing(ctx, session, regions, func(region *inventory.Region) (s Survey, err error) {
		s.Project = project
		for _, entry := range catalog.Kinds {
			if cloud.Supports(session.Backend, entry.Kind()) {
				objects, err := entry.Visible(ctx, region)
				if err != nil {
					return Survey{}, err
				}
				slices.SortFunc(objects, byAge)
				s.Visible = append(s.Visible, objects...)
			}
		}
		if s.Chosen = cloud.Where(s.Visible, s.Own); len(marks) > 0 {
			s.Chosen, err = lookup.Marked(ctx, catalog.Kinds, region, marks)
		}
		s.Chosen = cloud.Where(s.Chosen, s.Own)
		return s, err
	})
	for _, region := range surveys {
		if region.Err != nil && !cloud.Is(region.Err, cloud.NoAnswer) {
			return nil, region.Err
		}
	}
	return surveys, nil
}

func byAge(a, b cloud.Object) int {
	return cmp.Or(strings.Compare(a.Base().Name.Value, b.Base().Name.Value), a.Base().Created.Compare(b.Base().Created), strings.Compare(a.Key(), b.Key()))
}

// Own reports whether the project owns the object, and the cloud manages neither it nor its parent.
func (s Survey) Own(object cloud.Object) bool {
	managed := func(o cloud.Object) bool { return catalog.Of(o.Kind()).CloudOwned(o) }
	parent, found := s.Find(object.Parent())
	return object.Base().ProjectID == s.Project && !managed(object) && (!found || !managed(parent))
}

// Find is the visible object that a reference points to.
func (s Survey) Find(ref cloud.Ref) (cloud.Object, bool) {
	if ref.ID != "" {
		for _, object := range s.Visible {
			if RefOf(object) == ref {
				return object, true
			}
		}
	}
	return nil, false
}

// RefOf points to an object.
func RefOf(object cloud.Object) cloud.Ref { return cloud.Ref{Kind: object.Kind(), ID: object.Key()} }

// Links are the objects that an object's arguments point to.
func Links(object cloud.Object) []cloud.Ref {
	entry := catalog.Of(object.Kind())
	return links(entry.Attributes(), entry.Values(object))
}

func links(attributes []field.Attribute, values field.Values) (refs []cloud.Ref) {
	for _, attribute := range attributes {
		switch value := values[attribute.Name]; {
		case attribute.Is(field.Implied) || field.Blank(value):
		case attribute.Type.Shape == field.ObjectsShape:
			for _, element := range field.Elements(value) {
				refs = append(refs, links(attribute.Type.Members, field.Split(element))...)
			}
		case attribute.Links == "":
		case attribute.Type.Shape == field.StringShape:
			refs = append(refs, cloud.Ref{Kind: attribute.Links, ID: field.AsText(value)})
		default:
			refs = append(refs, cloud.Each(values.Texts(attribute.Name), func(id string) cloud.Ref { return cloud.Ref{Kind: attribute.Links, ID: id} })...)
		}
	}
	return refs
}

// Values reads a resource's attributes in JSON, of Holdfast's type or of a peer's, as Holdfast's.
func Values(entry catalog.Entry, typeName string, attributes []byte) (field.Values, error) {
	if typeName == entry.TypeName() {
		object, err := tftypes.ValueFromJSONWithOpts(attributes, field.ObjectType(entry.Attributes()), tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
		return field.Split(object), err
	}
	object, err := entry.Move(typeName, attributes)
	if err != nil {
		return nil, err
	}
	return entry.Values(object), nil
}

// Held has the objects that the instances manage or pin, each with its instance.
func Held(instances []workdir.Instance) map[cloud.Ref]workdir.Instance {
	held := map[cloud.Ref]workdir.Instance{}
	for _, instance := range instances {
		typeName := strings.Replace(instance.Type, kind.PinName(""), kind.TypeName(""), 1)
		if entry, ok := catalog.ForType(typeName); ok {
			if values, err := Values(entry, typeName, instance.Attributes); err == nil {
				held[RefOf(entry.Object(values))] = instance
			}
		}
	}
	return held
}

// Title is what people know an object by.
func Title(object cloud.Object) string {
	if object.Base().Name.Value != "" {
		return object.Base().Name.Value
	}
	return cmp.Or(Detail(object), object.Base().Description.Value)
}

// Detail is an object's most telling fact besides its name.
func Detail(object cloud.Object) string {
	if summarized, ok := object.(interface{ Summary() string }); ok {
		return summarized.Summary()
	}
	values := catalog.Of(object.Kind()).Values(object)
	var facts []string
	for _, name := range []string{"cidr", "ip_address", "destination", "next_hop", "target_project_id", "ovh_id"} {
		facts = append(facts, values.Text(name))
	}
	facts = slices.Concat(facts, values.Texts("ipv4_addresses"), values.Texts("ipv6_addresses"), values.Texts("external_ips"))
	return strings.Join(strings.Fields(strings.Join(facts, " ")), " ")
}
