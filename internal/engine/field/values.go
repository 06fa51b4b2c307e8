package field

import (
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Values are the attributes of one configuration, plan or state. A missing one is null.
type Values map[string]tftypes.Value

// Split opens an object or a map. A null or unknown one has no attributes.
func Split(object tftypes.Value) Values {
	var attributes map[string]tftypes.Value
	if Has(object) {
		_ = object.As(&attributes) // the schema makes it an object
	}
	values := make(Values, len(attributes))
	maps.Copy(values, attributes) // As shares the object's own map
	return values
}

// Join builds an object of the given type, from the values that the type has attributes for.
func (v Values) Join(objectType tftypes.Type) tftypes.Value {
	object, _ := objectType.(tftypes.Object)
	attributes := make(map[string]tftypes.Value, len(object.AttributeTypes))
	for name, attributeType := range object.AttributeTypes {
		if attributes[name] = v[name]; v[name].IsNull() {
			attributes[name] = tftypes.NewValue(attributeType, nil)
		}
	}
	return tftypes.NewValue(objectType, attributes)
}

// Text is a string attribute, or "" if it is null or unknown.
func (v Values) Text(name string) string { return AsText(v[name]) }

// Texts is a list or set of strings.
func (v Values) Texts(name string) []string {
	var texts []string
	for _, element := range Elements(v[name]) {
		if Has(element) {
			texts = append(texts, AsText(element))
		}
	}
	return texts
}

// Has reports whether a value is known and not null.
func Has(value tftypes.Value) bool { return value.IsKnown() && !value.IsNull() }

// Known reports whether no part of a value is unknown.
func Known(value tftypes.Value) bool { return value.IsNull() || value.IsFullyKnown() }

// Equal is true for two nulls of any type too.
func Equal(a, b tftypes.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull()
	}
	return a.Equal(b)
}

// Blank reports whether a value is null, an empty string, an empty list or an empty map.
func Blank(value tftypes.Value) bool {
	switch {
	case !Has(value):
		return value.IsKnown()
	case value.Type().Is(tftypes.String):
		return AsText(value) == ""
	case value.Type().Is(tftypes.List{}), value.Type().Is(tftypes.Set{}):
		return len(Elements(value)) == 0
	case value.Type().Is(tftypes.Map{}):
		return len(Split(value)) == 0
	}
	return false
}

func as[V any](value tftypes.Value) V {
	var result V
	if Has(value) {
		_ = value.As(&result) // the schema has fixed the type
	}
	return result
}

// AsText is a string's content, or "".
func AsText(value tftypes.Value) string { return as[string](value) }

// AsFlag is a boolean's content, or false.
func AsFlag(value tftypes.Value) bool { return as[bool](value) }

// AsNumber is a whole number's content, or 0.
func AsNumber(value tftypes.Value) int64 {
	number := as[big.Float](value)
	whole, _ := number.Int64()
	return whole
}

// Elements are a list's or a set's, or none.
func Elements(value tftypes.Value) []tftypes.Value { return as[[]tftypes.Value](value) }

// String wraps text.
func String(text string) tftypes.Value { return tftypes.NewValue(tftypes.String, text) }
