package resources

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

func (e entry[T]) Duplicates(ctx context.Context, region *view.Region, planned field.Values) ([]cloud.Object, bool, error) {
	project, err := region.Project(ctx)
	if err != nil {
		return nil, false, err
	}
	resolved, err := e.kind.Resolve(ctx, region, planned)
	if cloud.Is(err, cloud.Invalid) {
		return nil, false, nil // what it refers to does not exist either
	} else if err != nil {
		return nil, false, err
	}
	for _, reference := range e.kind.References {
		delete(resolved, reference.Resolved)
	}
	fields := e.kind.Managed()
	spec := fields.Decode(resolved)
	wanted := fields.Encode(spec)
	agrees := func(other T) bool {
		shown := fields.Encode(cloud.Unmarked(other))
		return !slices.ContainsFunc(fields.Without(field.Local|field.CreateOnly), func(f field.Field[T]) bool {
			have, visible := shown[f.Name]
			return f.Name != kind.AllTags && visible && field.Has(resolved[f.Name]) && !f.Type.Same(wanted[f.Name], have)
		})
	}
	tagged := func(other T) bool {
		return !slices.ContainsFunc(planned.Texts(kind.AllTags), func(tag string) bool { return !slices.Contains(other.Base().Tags.Value, tag) })
	}
	identified := e.kind.Duplicate(spec, spec)
	found, err := view.Of[T](region).FindCached(ctx, cloud.Query{Described: e.kind.Label == kind.Described}, func(other T) bool {
		if identified {
			return other.Base().ProjectID == project && e.kind.Duplicate(spec, other)
		}
		return other.Base().ProjectID == project && !e.CloudOwned(other) && agrees(other) && tagged(other)
	})
	if err == nil && len(found) == 0 {
		err = region.Network().Serving(ctx)
	}
	objects, err := untyped(found, err)
	return objects, identified, err
}
