// Package filter finds objects by what a user says about them. Data sources, pinned lookups, list
// resources and the inventory all use it.
package filter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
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

// Pattern is the filter that matches a name, or a floating IP's description, by a regular expression.
const Pattern = "name_regex"

var regularExpression = field.Syntax{Accepts: "a regular expression in RE2 syntax, such as ^web-[0-9]+$", Prose: true, Parse: func(text string) (string, bool) {
	_, err := regexp.Compile(text)
	return text, err == nil
}}

func tests[T cloud.Object](k *kind.Kind[T]) []test[T] {
	var all []test[T]
	for _, f := range k.Fields.With(field.Filterable) {
		doc := "Only objects with this `" + f.Name + "`."
		all = append(all, test[T]{field.Attribute{Name: f.Name, Doc: doc, Type: f.Type}, func(want tftypes.Value, object T) bool {
			have, shown := f.Get(&object)
			return shown && f.Type.Same(want, have)
		}})
	}
	all = append(all, cloud.Each(k.Criteria, criterionTest)...)
	if k.Label != "" {
		all = append(all, labelTests[T](k.Label)...)
	}
	return all
}

// criterionTest leaves to [excludedBy] a criterion that the object cannot answer.
func criterionTest[T cloud.Object](c kind.Criterion[T]) test[T] {
	one, set := field.Text(c.Syntax), field.Set(c.Syntax)
	if c.AnyOf {
		return test[T]{field.Attribute{Name: c.Name, Doc: c.Doc, Type: set.Type}, func(want tftypes.Value, object T) bool {
			return slices.ContainsFunc(set.Decode(want), func(value string) bool { return c.Match(value, object) })
		}}
	}
	return test[T]{field.Attribute{Name: c.Name, Doc: c.Doc, Type: one.Type}, func(want tftypes.Value, object T) bool {
		return c.Find != nil || c.Match(one.Decode(want), object)
	}}
}

func labelTests[T cloud.Object](label kind.Label) []test[T] {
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
		{
			field.Attribute{Name: Pattern, Doc: "Only objects that have a " + string(label) + ", with a match of this regular expression in it.", Type: field.Text(regularExpression).Type},
			func(want tftypes.Value, object T) bool {
				matches, _ := regexp.MatchString(field.AsText(want), label.Of(object).Value) // it has been validated
				return matches && label.Of(object).Value != ""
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
	return !value.IsNull() && (!field.Blank(value) || attribute.Type.Shape == field.StringShape && attribute.Name != Prefix && attribute.Name != Pattern)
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

// LabelAttributes are what a filter across all kinds can say.
func LabelAttributes() []field.Attribute {
	return cloud.Each(labelTests[cloud.Network](kind.Named), func(t test[cloud.Network]) field.Attribute { return t.Attribute })
}
