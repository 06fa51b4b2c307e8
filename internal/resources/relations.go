package resources

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

func (e entry[T]) Uses(object cloud.Object, around kind.Surroundings) []cloud.Ref {
	arguments := e.kind.Managed().Without(field.NotGenerated)
	refs := append([]cloud.Ref{object.Parent()}, kind.Targets(arguments.Attributes(), arguments.Encode(e.typed(object)))...)
	if needs := e.kind.Relations.Needs; needs != nil {
		refs = append(refs, needs(e.typed(object), around)...)
	}
	var distinct []cloud.Ref
	for _, ref := range refs {
		if ref.ID != "" && !slices.Contains(distinct, ref) {
			distinct = append(distinct, ref)
		}
	}
	return distinct
}

func (e entry[T]) Children(object cloud.Object) []cloud.Ref {
	if e.kind.Relations.Children == nil {
		return nil
	}
	return e.kind.Relations.Children(e.typed(object))
}

func (e entry[T]) HeldBy(object cloud.Object, around kind.Surroundings) cloud.Ref {
	if e.kind.Relations.HeldBy == nil {
		return cloud.Ref{}
	}
	return e.kind.Relations.HeldBy(e.typed(object), around)
}
