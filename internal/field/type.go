package field

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Shape is the outline of a value.
type Shape int

// The shapes. Lists and sets hold strings.
const (
	StringShape Shape = iota
	BoolShape
	NumberShape
	ListShape
	SetShape
	// ObjectsShape is a list of objects whose order means nothing.
	ObjectsShape
)

// Type says what values an attribute takes, and which of them mean the same.
type Type struct {
	Shape    Shape
	Syntax   Syntax
	Min, Max int64
	Members  []Attribute

	// alike replaces the comparison of canonical strings, if set.
	alike func(a, b string) bool
	// unasked reports an element that the cloud adds by itself, if set.
	unasked func(tftypes.Value) bool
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

// Empty is the value that means none, for a string or a list.
func (t Type) Empty() tftypes.Value {
	switch {
	case t.Shape >= ListShape:
		return tftypes.NewValue(t.Terraform(), []tftypes.Value{})
	case t.Syntax.Prose:
		return String("")
	}
	return tftypes.NewValue(t.Terraform(), nil)
}

// Same reports whether have already is what want asks for. Both are known.
func (t Type) Same(want, have tftypes.Value) bool {
	switch t.Shape {
	case StringShape:
		return t.sameText(want, have)
	case ListShape:
		return slices.EqualFunc(Elements(want), Elements(have), t.sameText) || Blank(want) && t.covers(nil, Elements(have), t.sameText)
	case SetShape:
		return t.covers(Elements(want), Elements(have), t.sameText)
	case ObjectsShape:
		// The fullest go first, so that a partial one does not take their match.
		wanted := slices.SortedStableFunc(slices.Values(Elements(want)), func(a, b tftypes.Value) int { return nulls(a) - nulls(b) })
		return t.covers(wanted, Elements(have), t.sameObject)
	default:
		return Equal(want, have)
	}
}

func (t Type) sameText(want, have tftypes.Value) bool {
	a, b := t.Syntax.canonical(AsText(want)), t.Syntax.canonical(AsText(have))
	return a == b || t.alike != nil && t.alike(a, b)
}

// sameObject lets a member that was left out match anything.
func (t Type) sameObject(want, have tftypes.Value) bool {
	wanted, had := Split(want), Split(have)
	for _, member := range t.Members {
		if value := wanted[member.Name]; !value.IsNull() && !member.Type.Same(value, had[member.Name]) {
			return false
		}
	}
	return true
}

func nulls(object tftypes.Value) (count int) {
	for _, value := range Split(object) {
		if value.IsNull() {
			count++
		}
	}
	return count
}

func (t Type) covers(wanted, had []tftypes.Value, same func(want, have tftypes.Value) bool) bool {
	left := slices.Clone(had)
	for _, want := range wanted {
		i := slices.IndexFunc(left, func(have tftypes.Value) bool { return same(want, have) })
		if i < 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return !slices.ContainsFunc(left, func(have tftypes.Value) bool { return t.unasked == nil || !t.unasked(have) })
}

// Check finds the first fault in the known parts of a value.
func (t Type) Check(value tftypes.Value) error {
	if !Has(value) {
		return nil
	}
	switch t.Shape {
	case StringShape:
		if _, ok := t.Syntax.Parse(AsText(value)); !ok {
			return fmt.Errorf("%.80q is not %s", AsText(value), t.Syntax.Accepts)
		}
	case NumberShape:
		if number := AsNumber(value); number < t.Min || number > t.Max {
			return fmt.Errorf("%d is not between %d and %d", number, t.Min, t.Max)
		}
	case ListShape, SetShape, ObjectsShape:
		return t.checkElements(Elements(value))
	case BoolShape:
	}
	return nil
}

func (t Type) checkElements(elements []tftypes.Value) error {
	scalar := Type{Syntax: t.Syntax, alike: t.alike}
	for i, element := range elements {
		if element.IsNull() {
			return fmt.Errorf("element %d is null", i)
		}
		if t.Shape == ObjectsShape {
			for _, member := range t.Members {
				if element.IsKnown() && member.Is(Required) && Split(element)[member.Name].IsNull() {
					return fmt.Errorf("element %d needs %s", i, member.Name)
				}
				if err := member.Type.Check(Split(element)[member.Name]); err != nil {
					return fmt.Errorf("in element %d, %s: %w", i, member.Name, err)
				}
			}
		} else if err := scalar.Check(element); err != nil {
			return err
		} else if element.IsKnown() && slices.ContainsFunc(elements[:i], func(other tftypes.Value) bool { return other.IsKnown() && scalar.sameText(element, other) }) {
			return fmt.Errorf("%q is there twice", AsText(element))
		}
	}
	return nil
}

// StandIn is some value that is not blank, to take the place of one that is not known yet.
func (t Type) StandIn() tftypes.Value {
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
	default:
		return text
	}
}
