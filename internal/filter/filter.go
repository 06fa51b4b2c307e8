// Package filter finds objects by what a user says about them. Data sources, pinned lookups, list
// resources and the inventory all use it.
package filter

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/inventory"
	"terraform-provider-holdfast/internal/kind"
)

// Name is the attribute that holds a filter.
const Name = "filter"

// Prefix is the filter that matches the start of a name, or of a floating IP's description.
const Prefix = "name_prefix"

// test is one thing that a filter can say.
type test[T cloud.Object] struct {
	field.Attribute
	match func(want tftypes.Value, object T) bool
}

func tests[T cloud.Object](k *kind.Kind[T]) []test[T] {
	var all []test[T]
	for _, f := range k.Fields {
		if f.Is(field.Filterable) {
			doc := "Only objects with this `" + f.Name + "`."
			all = append(all, test[T]{field.Attribute{Name: f.Name, Doc: doc, Type: f.Type}, func(want tftypes.Value, object T) bool {
				have, shown := f.Get(&object)
				return shown && f.Type.Same(want, have)
			}})
		}
	}
	for _, criterion := range k.Criteria {
		codec := field.Text(criterion.Syntax)
		all = append(all, test[T]{field.Attribute{Name: criterion.Name, Doc: criterion.Doc, Type: codec.Type}, func(want tftypes.Value, object T) bool {
			return criterion.Match(codec.Decode(want), object)
		}})
	}
	if k.Label != "" {
		all = append(all, markTests[T](k.Label)...)
	}
	return all
}

func markTests[T cloud.Object](label kind.Label) []test[T] {
	byTags := func(name, doc string, accept func(had, wanted int) bool) test[T] {
		return test[T]{field.Attribute{Name: name, Doc: doc, Type: kind.TagSet.Type}, func(want tftypes.Value, object T) bool {
			wanted := kind.TagSet.Decode(want)
			had := cloud.Where(wanted, func(tag string) bool { return slices.Contains(object.Base().Tags.Value, tag) })
			return accept(len(had), len(wanted))
		}}
	}
	return []test[T]{
		byTags(kind.Tags, "Only objects that have all of these tags.", func(had, wanted int) bool { return had == wanted }),
		byTags("tags_any", "Only objects that have at least one of these tags.", func(had, _ int) bool { return had > 0 }),
		byTags("not_tags", "Only objects that lack at least one of these tags.", func(had, wanted int) bool { return had < wanted }),
		byTags("not_tags_any", "Only objects that have none of these tags.", func(had, _ int) bool { return had == 0 }),
		{
			field.Attribute{Name: Prefix, Doc: "Only objects whose " + string(label) + " starts with this.", Type: field.Text(field.Prose).Type},
			func(want tftypes.Value, object T) bool {
				return strings.HasPrefix(label.Of(object).Value, field.AsText(want))
			},
		},
	}
}

// Attributes are what a kind's filter can say.
func Attributes[T cloud.Object](k *kind.Kind[T]) []field.Attribute {
	return cloud.Each(tests(k), func(t test[T]) field.Attribute { return t.Attribute })
}

// Schema declares a filter.
func Schema(attributes []field.Attribute, required bool) schema.Attribute {
	return schema.SingleNestedAttribute{
		Required: required, Optional: !required, Attributes: field.Schema(attributes, field.Arguments),
		MarkdownDescription: "What to look for. All its parts apply together, and text must match exactly.",
	}
}

// RegionSchema declares where a lookup looks.
var RegionSchema = schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: "The region to look in. By default the provider's."}

// says reports whether a part of a filter narrows anything. An empty name does: it finds unnamed objects.
func says(attribute field.Attribute, value tftypes.Value) bool {
	return !value.IsNull() && (!field.Blank(value) || attribute.Type.Shape == field.StringShape && attribute.Name != Prefix)
}

// Validate refuses a filter that is malformed, or that says nothing and would match everything.
func Validate(attributes []field.Attribute, filter tftypes.Value) error {
	if !field.Has(filter) {
		return nil
	}
	values, empty := field.Split(filter), true
	for _, attribute := range attributes {
		if err := attribute.Type.Check(values[attribute.Name]); err != nil {
			return kind.Invalid(Name, "In %s: %v.", attribute.Name, err)
		}
		empty = empty && !says(attribute, values[attribute.Name])
	}
	if empty {
		return kind.Invalid(Name, "The filter is empty, and would match everything. Set at least one of: %s.",
			strings.Join(cloud.Each(attributes, func(a field.Attribute) string { return a.Name }), ", "))
	}
	return nil
}

// All are the objects that match, by name. It is empty only if the region shows that it serves the project.
func All[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *inventory.Region, filter field.Values) ([]T, error) {
	return search(ctx, k, region, filter, func(query cloud.Query, match func(T) bool) ([]T, error) {
		objects, err := inventory.Of[T](region).List(ctx, query)
		return cloud.Where(objects, match), err
	})
}

// One is the only object that matches.
func One[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *inventory.Region, filter field.Values) (T, error) {
	found, err := search(ctx, k, region, filter, func(query cloud.Query, match func(T) bool) ([]T, error) {
		return inventory.Of[T](region).Find(ctx, query, match)
	})
	var none T
	switch {
	case err != nil:
		return none, err
	case len(found) == 0:
		return none, NoMatch(cloud.KindOf[T]())
	case len(found) > 1:
		return none, cloud.Fail(cloud.Invalid, "the filter has several matches",
			"Narrow it by id, project_id or tags. It matches:%s", cloud.Candidates(found)).About(Name)
	}
	return found[0], nil
}

// NoMatch is the error for a filter that finds nothing.
func NoMatch(of cloud.Kind) *cloud.Error {
	return cloud.Fail(cloud.Invalid, "the filter has no match",
		"No %s that this project can see has all that it asks for. Check the region, and the case of names and tags.", of.Noun()).About(Name)
}

func search[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *inventory.Region, filter field.Values,
	list func(cloud.Query, func(T) bool) ([]T, error),
) ([]T, error) {
	if err := region.Trouble(); err != nil {
		return nil, err
	}
	filter, err := k.Resolve(ctx, region, filter)
	if err != nil {
		return nil, cloud.Evidence(err).About(Name)
	}
	active := cloud.Where(tests(k), func(t test[T]) bool { return says(t.Attribute, filter[t.Name]) })
	var blind string
	match := func(object T) bool {
		if name := hiddenFrom(k, active, object); name != "" {
			blind = name
		}
		return !slices.ContainsFunc(active, func(t test[T]) bool { return !t.match(filter[t.Name], object) })
	}
	var found []T
	if query := queryFor(k, filter); filter.Text(kind.ID) != "" && !query.Described {
		found, err = kind.Shown(ctx, region, cloud.Stub[T](region.Name, cloud.CanonicalID(filter.Text(kind.ID))))
		found = cloud.Where(found, match)
	} else {
		found, err = list(query, match)
	}
	if err == nil && blind != "" {
		traits := region.Session.Backend.Traits()
		err = cloud.Fail(cloud.Unsupported, traits.Name+" shows no tags here", "`%s` cannot be used. %s", blind, traits.Workaround).About(Name)
	}
	if err == nil && len(found) == 0 {
		err = region.Serving(ctx)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b T) int {
		return cmp.Or(strings.Compare(a.Base().Name.Value, b.Base().Name.Value), strings.Compare(a.Key(), b.Key()))
	})
	return found, nil
}

// hiddenFrom names a tag filter that cannot be decided, because the API shows no tags.
func hiddenFrom[T cloud.Object](k *kind.Kind[T], active []test[T], object T) string {
	for _, t := range active {
		if k.Label != "" && t.Type.Shape == field.SetShape && !object.Base().Tags.Set {
			return t.Name
		}
	}
	return ""
}

func queryFor[T cloud.Object](k *kind.Kind[T], filter field.Values) cloud.Query {
	example := cloud.Where(k.Fields, func(f field.Field[T]) bool { return f.Is(field.Filterable) })
	object := field.Table[T](example).Decode(filter)
	meta := object.Base()
	return cloud.Query{
		Name: meta.Name, Description: meta.Description, ProjectID: meta.ProjectID, Parent: object.Parent().ID, Tags: filter.Texts(kind.Tags),
		Described: meta.Description.Set || k.Label == kind.Described && filter.Text(Prefix) != "",
	}
}

// Results are the fields that a lookup gives.
func Results[T cloud.Object](k *kind.Kind[T]) field.Table[T] {
	return cloud.Where(k.Fields, func(f field.Field[T]) bool {
		own := f.Name == string(k.Label) || f.Name == kind.Tags
		return own || !f.Is(field.Local|field.CreateOnly) && (!f.Is(field.Computed) || f.Default == nil && !f.Is(field.Implied))
	})
}

// Show is an object as a lookup gives it.
func Show[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *inventory.Region, object T) (field.Values, error) {
	if k.Expand != nil {
		if err := k.Expand(ctx, region, &object); err != nil {
			return nil, err
		}
	}
	return Results(k).Encode(cloud.Unmarked(object)), nil
}

// Own is All among the objects that the credentials' project owns.
func Own[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *inventory.Region, filter field.Values) ([]T, error) {
	project, err := region.Project(ctx)
	if err != nil {
		return nil, err
	}
	objects, err := All(ctx, k, region, filter)
	return cloud.Where(objects, func(object T) bool { return object.Base().ProjectID == project }), err
}

// MarkAttributes are what a filter across all kinds can say.
func MarkAttributes() []field.Attribute {
	return cloud.Each(markTests[cloud.Network](kind.Named), func(t test[cloud.Network]) field.Attribute { return t.Attribute })
}
