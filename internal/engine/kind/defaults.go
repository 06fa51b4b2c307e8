package kind

import (
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// Defaults are what a provider block puts on everything that it creates.
type Defaults struct {
	Prefix string
	Tags   []string
	// Unknown is set while either depends on a value that is not known yet.
	Unknown bool
}

// Label is the attribute that carries the name prefix, if any.
type Label string

const (
	// Named kinds carry the prefix in their name.
	Named Label = "name"
	// Described kinds have no name, and carry it in their description.
	Described Label = "description"
)

// Full is the attribute that holds the label as the cloud has it.
func (l Label) Full() string { return "full_" + string(l) }

// Of is the object's label as the cloud has it.
func (l Label) Of(object cloud.Object) cloud.Opt[string] {
	if l == Described {
		return object.Base().Description
	}
	return object.Base().Name
}

// The attributes that go with a label.
const (
	Description = "description"
	Tags        = "tags"
	AllTags     = "all_tags"
)

// TagSet compares tags as Neutron does when it refuses duplicates: without case.
var TagSet = field.Set(field.Tag).EqualFunc(strings.EqualFold)

func labelFields[T cloud.Object](label Label) field.Table[T] {
	if label == "" {
		return nil
	}
	prose := field.Text(field.Prose)
	name := func(o *T) *cloud.Opt[string] { return &cloud.MetaOf(o).Name }
	description := func(o *T) *cloud.Opt[string] { return &cloud.MetaOf(o).Description }
	tags := func(o *T) *cloud.Opt[[]string] { return &cloud.MetaOf(o).Tags }
	var fields field.Table[T]
	at := description
	if label == Named {
		at = name
		fields = append(fields, field.Of(Description, prose, description, field.Clearable|field.Filterable, "The description."))
	}
	return append(fields,
		field.Of(string(label), prose, at, field.Local|field.Clearable|field.Filterable,
			"The "+string(label)+". On a managed object, the provider's `name_prefix` goes in front of it."),
		field.Of(label.Full(), prose, at, field.Computed, "The "+string(label)+" as the cloud has it, prefix included."),
		field.Of(Tags, TagSet, tags, field.Local, "The tags. On a managed object, tags that others add are left alone."),
		field.Of(AllTags, field.Set(field.Tag), tags, field.Computed, "Every tag that the object has, the provider's `default_tags` included."),
	)
}
