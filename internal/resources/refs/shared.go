package refs

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// SharedField declares `shared`.
func SharedField[T any](at func(*T) *cloud.Opt[bool], traits field.Trait) field.Field[T] {
	return field.CloudDefault(field.Of("shared", field.Flag, at, traits|field.Filterable,
		"Whether every project may use it, which takes an admin. To share it with one project, use `holdfast_share`."), false)
}
