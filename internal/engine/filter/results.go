package filter

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// Results are the fields that a lookup gives.
func Results[T cloud.Object](k *kind.Kind[T]) field.Table[T] {
	return cloud.Where(k.Fields, func(f field.Field[T]) bool {
		own := f.Name == string(k.Label) || f.Name == kind.Tags
		return own || !f.Is(field.Local|field.CreateOnly|field.Added) && (!f.Is(field.Computed) || f.Default == nil && !f.Is(field.NotGenerated))
	})
}

// Show is an object as a lookup gives it.
func Show[T cloud.Object](ctx context.Context, k *kind.Kind[T], region *view.Region, object T) (field.Values, error) {
	if k.Expand != nil {
		if err := k.Expand(ctx, region, &object); err != nil {
			return nil, err
		}
	}
	return Results(k).Encode(cloud.Unmarked(object)), nil
}
