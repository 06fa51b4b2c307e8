package kind

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/view"
)

// Reference is an argument that points to another object by its UUID or by one other spelling.
type Reference struct {
	Attribute string
	// Resolved is the attribute that holds the UUID.
	Resolved string
	Target   Target
}

// Target is the other spelling of a kind of object.
type Target struct {
	// Find lists the UUIDs that a spelling can mean.
	Find func(ctx context.Context, region *view.Region, spelling string) ([]string, error)
	// Alias is the other spelling of a UUID, or "". It is stored, so that plans can compare offline.
	Alias func(ctx context.Context, region *view.Region, id string) (string, error)
	// AliasOf is the alias that a spelling stands for.
	AliasOf func(spelling string) string
	// Renamable is set if an alias can change, so that two aliases may still be one object.
	Renamable bool
}

// Resolve is the UUID behind a spelling. "" stays "".
func (t Target) Resolve(ctx context.Context, region *view.Region, spelling string) (string, error) {
	if spelling == "" || cloud.IsUUID(spelling) {
		return cloud.CanonicalID(spelling), nil
	}
	ids, err := t.Find(ctx, region, spelling)
	switch {
	case err != nil:
		return "", err
	case len(ids) > 1:
		return "", cloud.Fail(cloud.Invalid, fmt.Sprintf("%q has several matches in %s", spelling, region.Name),
			"Use one of their UUIDs: %s.", strings.Join(ids, ", "))
	case len(ids) == 1:
		return ids[0], nil
	}
	if err := region.Network().Serving(ctx); err != nil {
		return "", err
	}
	return "", cloud.Fail(cloud.Invalid, fmt.Sprintf("%q has no match in %s", spelling, region.Name),
		"Check the spelling and the region, or use the object's UUID in that region.")
}

// Resolve gives the values with a UUID in each reference that is known.
func (k *Kind[T]) Resolve(ctx context.Context, region *view.Region, values field.Values) (field.Values, error) {
	resolved := field.Values{}
	maps.Copy(resolved, values)
	for _, reference := range k.References {
		if spelling := values[reference.Attribute]; field.Has(spelling) {
			id, err := reference.Target.Resolve(ctx, region, field.AsText(spelling))
			if err != nil {
				return nil, cloud.Evidence(err).About(reference.Attribute)
			}
			resolved[reference.Attribute] = field.String(id)
		}
	}
	return resolved, nil
}

// ReferenceOf is the reference behind an argument, if it is one.
func (k *Kind[T]) ReferenceOf(attribute string) (Reference, bool) {
	i := slices.IndexFunc(k.References, func(reference Reference) bool { return reference.Attribute == attribute })
	if i < 0 {
		return Reference{}, false
	}
	return k.References[i], true
}
