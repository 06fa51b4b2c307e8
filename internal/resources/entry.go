package resources

import (
	"context"
	"time"

	framework "github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/datasource"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/lifecycle"
	"terraform-provider-holdfast/internal/engine/view"
)

// Entry is a kind. Its methods take only objects of that kind.
type Entry interface {
	datasource.Lister
	Live
	TypeName() string
	Resources(mover kind.Mover) []func() resource.Resource
	DataSources() []func() framework.DataSource
	ListResource() func() list.ListResource

	// Attributes are the resource's.
	Attributes() []field.Attribute
	// Filters and Results are the data source's.
	Filters() []field.Attribute
	Results() []field.Attribute
	Values(object cloud.Object) field.Values
	Object(values field.Values) cloud.Object
	// Parse reads the resource's attributes from JSON, and skips any others.
	Parse(attributes []byte) (field.Values, error)
	CloudOwned(object cloud.Object) bool
	// Fetch asks the cloud for an object now, as a refresh does.
	Fetch(ctx context.Context, region *view.Region, known cloud.Object) (cloud.Object, error)
	Remove(ctx context.Context, env *kind.Env, object cloud.Object, race time.Duration) error
}

type entry[T cloud.Object] struct{ kind *kind.Kind[T] }

func register[T cloud.Object](k *kind.Kind[T]) Entry { return entry[T]{k} }

func (entry[T]) typed(object cloud.Object) T {
	typed, _ := object.(T)
	return typed
}

func untyped[T cloud.Object](objects []T, err error) ([]cloud.Object, error) {
	return cloud.Each(objects, func(object T) cloud.Object { return object }), err
}

func (entry[T]) Kind() cloud.Kind                         { return cloud.KindOf[T]() }
func (e entry[T]) Label() kind.Label                      { return e.kind.Label }
func (e entry[T]) TypeName() string                       { return e.kind.TypeName() }
func (e entry[T]) ListResource() func() list.ListResource { return lifecycle.List(e.kind) }
func (e entry[T]) Attributes() []field.Attribute          { return e.kind.Managed().Attributes() }
func (e entry[T]) Filters() []field.Attribute             { return filter.Attributes(e.kind) }
func (e entry[T]) Results() []field.Attribute             { return filter.Results(e.kind).Attributes() }
func (e entry[T]) Values(object cloud.Object) field.Values {
	return e.kind.Managed().Encode(e.typed(object))
}

func (e entry[T]) Object(values field.Values) cloud.Object { return e.kind.Managed().Decode(values) }

func (e entry[T]) Parse(attributes []byte) (field.Values, error) {
	object, err := tftypes.ValueFromJSONWithOpts(attributes, field.ObjectType(e.Attributes()), tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
	return field.Split(object), err
}

func (e entry[T]) Resources(mover kind.Mover) []func() resource.Resource {
	if !e.kind.Lookup {
		return []func() resource.Resource{lifecycle.Resource(e.kind, mover)}
	}
	return []func() resource.Resource{lifecycle.Resource(e.kind, mover), lifecycle.Pin(e.kind)}
}

func (e entry[T]) DataSources() []func() framework.DataSource {
	if !e.kind.Lookup {
		return nil
	}
	return []func() framework.DataSource{datasource.One(e.kind), datasource.Many(e.kind)}
}

func (e entry[T]) CloudOwned(object cloud.Object) bool {
	return e.kind.CloudOwned != nil && e.kind.CloudOwned(e.typed(object))
}

func (e entry[T]) Fetch(ctx context.Context, region *view.Region, known cloud.Object) (cloud.Object, error) {
	return view.Of[T](region).Fetch(ctx, e.typed(known))
}

func (e entry[T]) Own(ctx context.Context, region *view.Region, wanted field.Values) ([]cloud.Object, error) {
	return untyped(filter.Own(ctx, e.kind, region, wanted))
}

func (e entry[T]) Remove(ctx context.Context, env *kind.Env, object cloud.Object, race time.Duration) error {
	return lifecycle.Remove(ctx, e.kind, env, e.typed(object), race)
}
