package kind

import (
	"context"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/view"
)

// Criterion is a filter with a test of its own. It has either Match or Find.
type Criterion[T cloud.Object] struct {
	Name, Doc string
	Syntax    field.Syntax
	// AnyOf makes it take a set, of which one value must match.
	AnyOf bool
	Match func(canonical string, object T) bool
	// Find gives the UUIDs that match, where the object itself does not show it.
	Find func(ctx context.Context, region *view.Region, canonical string) ([]string, error)
}

// ByStatus is the criterion for a kind whose objects have a status.
func ByStatus[T cloud.Object]() Criterion[T] {
	return Criterion[T]{
		Name: "status", Doc: "Only objects in this status, such as `ACTIVE` or `DOWN`.", Syntax: field.Word,
		Match: func(status string, object T) bool { return strings.EqualFold(status, object.Base().Status) },
	}
}
