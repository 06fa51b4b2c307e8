package field

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Shape is the outline of a value.
type Shape int

// The shapes. Lists, sets and maps hold strings.
const (
	StringShape Shape = iota
	BoolShape
	NumberShape
	ListShape
	SetShape
	// ObjectsShape is a list of objects whose order means nothing.
	ObjectsShape
	MapShape
	// ObjectShape is one object.
	ObjectShape
)

// Type says what values an attribute takes, and which of them mean the same.
type Type struct {
	Shape    Shape
	Syntax   Syntax
	Min, Max int64
	Members  []Attribute

	// equalFunc replaces the comparison of canonical strings, if set.
	equalFunc func(a, b string) bool
	// normalize rewrites a value as the cloud would, if set.
	normalize func(tftypes.Value) tftypes.Value
	// allowExtra reports an element that the cloud adds by itself, if set.
	allowExtra func(tftypes.Value) bool
	// allowRepeats lets a list hold one text twice.
	allowRepeats bool
}

// Terraform is the type in the protocol.
func (t Type) Terraform() tftypes.Type {
	switch t.Shape {
	case BoolShape:
		return tftypes.Bool
	case NumberShape:
		return tftypes.Number
	case ListShape:
		return tftypes.List{ElementType: tftypes.String}
	case SetShape:
		return tftypes.Set{ElementType: tftypes.String}
	case ObjectsShape:
		return tftypes.List{ElementType: ObjectType(t.Members)}
	case MapShape:
		return tftypes.Map{ElementType: tftypes.String}
	case ObjectShape:
		return ObjectType(t.Members)
	default:
		return tftypes.String
	}
}

// ObjectType is the type of an object with these attributes.
func ObjectType(attributes []Attribute) tftypes.Object {
	object := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
	for _, attribute := range attributes {
		object.AttributeTypes[attribute.Name] = attribute.Type.Terraform()
	}
	return object
}

// Unknown is a value that only apply can tell.
func (t Type) Unknown() tftypes.Value { return tftypes.NewValue(t.Terraform(), tftypes.UnknownValue) }

// Empty is the value that means none, for a string, a list or a map. For the other shapes that is null.
func (t Type) Empty() tftypes.Value {
	switch {
	case t.Shape == MapShape:
		return tftypes.NewValue(t.Terraform(), map[string]tftypes.Value{})
	case t.Shape == ListShape, t.Shape == SetShape, t.Shape == ObjectsShape:
		return tftypes.NewValue(t.Terraform(), []tftypes.Value{})
	case t.Syntax.Prose:
		return String("")
	}
	return tftypes.NewValue(t.Terraform(), nil)
}

// Sample is some value that is not blank, to take the place of one that is not known yet.
func (t Type) Sample() tftypes.Value {
	text := String("(known after apply)")
	switch t.Shape {
	case BoolShape:
		return Flag.Encode(true)
	case NumberShape:
		return tftypes.NewValue(tftypes.Number, t.Min)
	case ListShape, SetShape:
		return tftypes.NewValue(t.Terraform(), []tftypes.Value{text})
	case ObjectsShape:
		return tftypes.NewValue(t.Terraform(), []tftypes.Value{Values{}.Join(ObjectType(t.Members))})
	case MapShape:
		return tftypes.NewValue(t.Terraform(), map[string]tftypes.Value{AsText(text): text})
	case ObjectShape:
		return Values{}.Join(t.Terraform())
	default:
		return text
	}
}
