package kind

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/view"
)

// ImportFormat is one shape of import ID.
type ImportFormat[T cloud.Object] struct {
	// Pattern shows the form to people, without the region.
	Pattern string
	Parts   []importid.Part
	// Regional is set if the same ID can mean different objects in different regions.
	Regional bool
	// Find gives what the parts can mean in one region.
	Find func(ctx context.Context, scope Scope, parts []string) ([]T, error)
}

// Scope is where an import looks.
type Scope struct {
	Region *view.Region
	// Prefix may be left out of a name.
	Prefix string
}

func (f ImportFormat[T]) isBareUUID() bool {
	return slices.Equal(f.Parts, []importid.Part{importid.UUID})
}

// ByUUID is the form that is an object's UUID.
func ByUUID[T cloud.Object]() ImportFormat[T] {
	return ImportFormat[T]{Pattern: "UUID", Parts: []importid.Part{importid.UUID}, Find: findOne[T]}
}

func byName[T cloud.Object]() ImportFormat[T] {
	return ImportFormat[T]{Pattern: "name", Parts: []importid.Part{importid.Text}, Regional: true, Find: findOne[T]}
}

func findOne[T cloud.Object](ctx context.Context, scope Scope, parts []string) ([]T, error) {
	return Identified[T](ctx, scope, parts[0])
}
