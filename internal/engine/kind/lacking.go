package kind

import (
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// Lacking takes away attributes that go with a label, for a kind that Neutron names but cannot tag or describe.
func (k *Kind[T]) Lacking(names ...string) *Kind[T] {
	k.Fields = slices.DeleteFunc(k.Fields, func(f field.Field[T]) bool { return slices.Contains(names, f.Name) })
	return k
}

// NeedsName is the Validate of a kind whose name cannot be left out. It validates `name`.
func NeedsName[T cloud.Object](config T) error {
	if strings.TrimSpace(config.Base().Name.Value) == "" {
		return Invalid(string(Named), "Every %s needs a name. Give it one.", config.Kind().Noun())
	}
	return nil
}
