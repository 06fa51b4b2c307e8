package cloud

import "encoding/json"

// Opt is a value that may be left out. In JSON an absent key is unset, and null is the zero value.
type Opt[V any] struct {
	Value V
	Set   bool
}

// Some is a set value.
func Some[V any](value V) Opt[V] { return Opt[V]{Value: value, Set: true} }

// Or is the value if it is set, and otherwise the fallback.
func (o Opt[V]) Or(fallback V) V {
	if o.Set {
		return o.Value
	}
	return fallback
}

// IsZero lets `omitzero` leave an unset value out.
func (o Opt[V]) IsZero() bool { return !o.Set }

// MarshalJSON writes the bare value.
func (o Opt[V]) MarshalJSON() ([]byte, error) { return json.Marshal(o.Value) }

// UnmarshalJSON reads the bare value.
func (o *Opt[V]) UnmarshalJSON(data []byte) error {
	o.Set = true
	return json.Unmarshal(data, &o.Value)
}

// Given is the pointed-to value, unset for nil.
func Given[V any](pointer *V) Opt[V] {
	if pointer == nil {
		return Opt[V]{}
	}
	return Some(*pointer)
}

// EachOpt converts the elements of a list that may be unset.
func EachOpt[A, B any](list Opt[[]A], convert func(A) B) Opt[[]B] {
	if !list.Set {
		return Opt[[]B]{}
	}
	return Some(Each(list.Value, convert))
}
