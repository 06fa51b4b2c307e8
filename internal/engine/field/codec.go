package field

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
)

// Codec converts between a Go value and an attribute's. Decoding gives the canonical spelling.
type Codec[V any] struct {
	Type   Type
	Encode func(V) tftypes.Value
	Decode func(tftypes.Value) V
}

// EqualFunc widens what counts as the same string.
func (c Codec[V]) EqualFunc(equalFunc func(a, b string) bool) Codec[V] {
	c.Type.equalFunc = equalFunc
	return c
}

// Normalized compares values after a rewriting that the cloud does too.
func (c Codec[V]) Normalized(rewrite func(V) V) Codec[V] {
	c.Type.normalize = func(value tftypes.Value) tftypes.Value { return c.Encode(rewrite(c.Decode(value))) }
	return c
}

// Text is a string.
func Text(syntax Syntax) Codec[string] {
	t := Type{Shape: StringShape, Syntax: syntax}
	return Codec[string]{
		Type: t,
		Encode: func(text string) tftypes.Value {
			if text == "" {
				return t.Empty()
			}
			return String(text)
		},
		Decode: func(value tftypes.Value) string { return syntax.canonical(AsText(value)) },
	}
}

// DNSName is compared without case, as Neutron stores it in lower case.
var DNSName = Text(Prose).EqualFunc(strings.EqualFold)

// Flag is a boolean.
var Flag = Codec[bool]{
	Type:   Type{Shape: BoolShape},
	Encode: func(flag bool) tftypes.Value { return tftypes.NewValue(tftypes.Bool, flag) },
	Decode: AsFlag,
}

// Number is a whole number within bounds.
func Number(least, most int64) Codec[int64] {
	return Codec[int64]{
		Type:   Type{Shape: NumberShape, Min: least, Max: most},
		Encode: func(number int64) tftypes.Value { return tftypes.NewValue(tftypes.Number, number) },
		Decode: AsNumber,
	}
}

// Nullable is a value for which null is a fact, and not a value that the API hides.
func Nullable[V any](codec Codec[V]) Codec[cloud.Opt[V]] {
	return Codec[cloud.Opt[V]]{
		Type: codec.Type,
		Encode: func(value cloud.Opt[V]) tftypes.Value {
			if !value.Set {
				return tftypes.NewValue(codec.Type.Terraform(), nil)
			}
			return codec.Encode(value.Value)
		},
		Decode: func(value tftypes.Value) cloud.Opt[V] {
			return cloud.Opt[V]{Value: codec.Decode(value), Set: Has(value)}
		},
	}
}

// List is strings whose order matters.
func List(syntax Syntax) Codec[[]string] {
	return sequence(Type{Shape: ListShape, Syntax: syntax}, String, Text(syntax).Decode)
}

// Choices is a List of things to try in turn, where one that comes twice does no harm.
func Choices(syntax Syntax) Codec[[]string] {
	return sequence(Type{Shape: ListShape, Syntax: syntax, allowRepeats: true}, String, Text(syntax).Decode)
}

// Set is strings in no order.
func Set(syntax Syntax) Codec[[]string] {
	return sequence(Type{Shape: SetShape, Syntax: syntax}, String, Text(syntax).Decode)
}

// Map is strings by key. The keys are compared exactly.
func Map(syntax Syntax) Codec[map[string]string] {
	t := Type{Shape: MapShape, Syntax: syntax}
	return Codec[map[string]string]{
		Type: t,
		Encode: func(texts map[string]string) tftypes.Value {
			return tftypes.NewValue(t.Terraform(), eachValue(texts, String))
		},
		Decode: func(value tftypes.Value) map[string]string { return eachValue(Split(value), Text(syntax).Decode) },
	}
}

func eachValue[A, B any](values map[string]A, convert func(A) B) map[string]B {
	converted := make(map[string]B, len(values))
	for key, value := range values {
		converted[key] = convert(value)
	}
	return converted
}

// Object is one struct. A member that is left out of the configuration is left to the cloud.
func Object[V any](members ...Field[V]) Codec[V] {
	table := Table[V](members)
	t := Type{Shape: ObjectShape, Members: table.Attributes()}
	terraform := t.Terraform()
	return Codec[V]{
		Type:   t,
		Encode: func(value V) tftypes.Value { return table.Encode(value).Join(terraform) },
		Decode: func(value tftypes.Value) V { return table.Decode(Split(value)) },
	}
}

// Objects is a list of structs in no order.
func Objects[V any](members ...Field[V]) Codec[[]V] {
	element := Object(members...)
	return sequence(Type{Shape: ObjectsShape, Members: element.Type.Members}, element.Encode, element.Decode)
}

// AllowExtra lets a list hold elements that nobody asked for, if the test passes for them.
func AllowExtra[V any](codec Codec[[]V], allowExtra func(V) bool) Codec[[]V] {
	listType, decode := codec.Type.Terraform(), codec.Decode
	codec.Type.allowExtra = func(element tftypes.Value) bool {
		return allowExtra(decode(tftypes.NewValue(listType, []tftypes.Value{element}))[0])
	}
	return codec
}

func sequence[V any](t Type, encode func(V) tftypes.Value, decode func(tftypes.Value) V) Codec[[]V] {
	terraform := t.Terraform()
	return Codec[[]V]{
		Type:   t,
		Encode: func(list []V) tftypes.Value { return tftypes.NewValue(terraform, cloud.Each(list, encode)) },
		Decode: func(value tftypes.Value) []V { return cloud.Each(Elements(value), decode) },
	}
}
