// Package field declares attributes. One declaration ties an attribute to a typed field of a domain object
// and says how it behaves; schemas, plans, filters and generated configuration all follow from it.
package field

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
)

// Trait is one way in which an attribute departs from the default: an optional argument that is updated in
// place, and left to the cloud while it is not configured.
type Trait uint

const (
	// Required must be configured.
	Required Trait = 1 << iota
	// Computed cannot be configured.
	Computed
	// Immutable replaces the object when it changes.
	Immutable
	// Hidden may be unreadable, so after an import the configuration is believed.
	Hidden
	// Clearable is cleared when it is taken out of the configuration.
	Clearable
	// Local lives in the state alone: it is neither read nor sent in an update.
	Local
	// CreateOnly has an effect at create, and never causes a change afterwards.
	CreateOnly
	// Filterable can be searched by.
	Filterable
	// LookupOnly is left out of the resource, where other resources would make it drift.
	LookupOnly
	// NotGenerated is left out of generated configuration, being chosen by the cloud or a restatement.
	NotGenerated
	// Added came after a release whose states have null for it. A read leaves that null, which would else show as
	// drift, and lookups leave it out.
	Added
)

// Attribute is the part of a field that does not depend on the object's Go type.
type Attribute struct {
	Name   string
	Doc    string
	Type   Type
	Traits Trait
	// Dependencies are the arguments whose change can change this attribute.
	Dependencies []string
	// Target is the kind whose UUIDs the attribute holds, if any.
	Target cloud.Kind
	// CloudDefault is the cloud's default, which generated configuration leaves out.
	CloudDefault tftypes.Value
}

// Is reports whether the attribute has any of the traits.
func (a Attribute) Is(traits Trait) bool { return a.Traits&traits != 0 }

// Field is an attribute of objects of type T.
type Field[T any] struct {
	Attribute
	// Get is the object's value, and whether the object shows one.
	Get func(*T) (tftypes.Value, bool)
	// Put stores a known value. It is nil for a derived one.
	Put func(*T, tftypes.Value)
	// Default, if set, is the value to plan while the attribute is not configured, if there is one.
	Default func(config T) (tftypes.Value, bool)
}

// Of declares a field that an API may not show.
func Of[T, V any](name string, codec Codec[V], at func(*T) *cloud.Opt[V], traits Trait, doc string) Field[T] {
	return Field[T]{
		Attribute: Attribute{Name: name, Doc: doc, Type: codec.Type, Traits: traits},
		Get:       func(object *T) (tftypes.Value, bool) { return codec.Encode(at(object).Value), at(object).Set },
		Put:       func(object *T, value tftypes.Value) { *at(object) = cloud.Some(codec.Decode(value)) },
	}
}

// Plain declares a field that every object has.
func Plain[T, V any](name string, codec Codec[V], at func(*T) *V, traits Trait, doc string) Field[T] {
	return Field[T]{
		Attribute: Attribute{Name: name, Doc: doc, Type: codec.Type, Traits: traits},
		Get:       func(object *T) (tftypes.Value, bool) { return codec.Encode(*at(object)), true },
		Put:       func(object *T, value tftypes.Value) { *at(object) = codec.Decode(value) },
	}
}

// Derived declares a result that is worked out from the object.
func Derived[T, V any](name string, codec Codec[V], derive func(T) V, traits Trait, doc string) Field[T] {
	return Field[T]{
		Attribute: Attribute{Name: name, Doc: doc, Type: codec.Type, Traits: traits | Computed},
		Get:       func(object *T) (tftypes.Value, bool) { return codec.Encode(derive(*object)), true },
	}
}

// DependsOn names the arguments whose change can change this attribute. If it is configured, it is sent with them.
func (f Field[T]) DependsOn(dependencies ...string) Field[T] {
	f.Dependencies = dependencies
	return f
}

// RefersTo says which kind's UUIDs the attribute holds.
func (f Field[T]) RefersTo(kind cloud.Kind) Field[T] {
	f.Target = kind
	return f
}

// CloudDefault records the cloud's default.
func CloudDefault[T any, V bool | string | int64](f Field[T], value V) Field[T] {
	f.CloudDefault = tftypes.NewValue(f.Type.Terraform(), value)
	return f
}

// DefaultFrom makes leaving the attribute out a value of its own: the one it has in complete(configuration).
func (f Field[T]) DefaultFrom(complete func(config T) T) Field[T] {
	get := f.Get
	f.Default = func(config T) (tftypes.Value, bool) {
		completed := complete(config)
		return get(&completed)
	}
	return f
}

// AsIs is the argument to DefaultFrom for a default of zero.
func AsIs[T any](config T) T { return config }

// Table is all the fields of one type. Where two share a Go field, the later one wins.
type Table[T any] []Field[T]

// Attributes are the fields without their accessors.
func (t Table[T]) Attributes() []Attribute {
	return cloud.Each(t, func(f Field[T]) Attribute { return f.Attribute })
}

// With keeps the fields that have any of the traits.
func (t Table[T]) With(traits Trait) Table[T] {
	return cloud.Where(t, func(f Field[T]) bool { return f.Is(traits) })
}

// Without leaves out the fields that have any of the traits.
func (t Table[T]) Without(traits Trait) Table[T] {
	return cloud.Where(t, func(f Field[T]) bool { return !f.Is(traits) })
}

// Encode gives the values that the object shows.
func (t Table[T]) Encode(object T) Values {
	values := make(Values, len(t))
	for _, f := range t {
		if value, shown := f.Get(&object); shown {
			values[f.Name] = value
		}
	}
	return values
}

// Decode builds an object from the values that are known and not null.
func (t Table[T]) Decode(values Values) T {
	var object T
	for _, f := range t {
		if value := values[f.Name]; f.Put != nil && Has(value) && Known(value) {
			f.Put(&object, value)
		}
	}
	return object
}
