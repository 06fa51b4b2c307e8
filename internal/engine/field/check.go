package field

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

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
	case MapShape:
		return t.checkEntries(Split(value))
	case ObjectShape:
		return t.checkMembers("the object", value)
	case BoolShape:
	}
	return nil
}

// scalar is the type of the strings in a list, a set or a map.
func (t Type) scalar() Type { return Type{Syntax: t.Syntax, equalFunc: t.equalFunc} }

func (t Type) checkElements(elements []tftypes.Value) error {
	for i, element := range elements {
		if element.IsNull() {
			return fmt.Errorf("element %d is null", i)
		}
		if t.Shape == ObjectsShape {
			if err := t.checkMembers(fmt.Sprint("element ", i), element); err != nil {
				return err
			}
		} else if err := t.scalar().Check(element); err != nil {
			return err
		} else if !t.allowRepeats && element.IsKnown() && slices.ContainsFunc(elements[:i], func(other tftypes.Value) bool { return other.IsKnown() && t.sameText(element, other) }) {
			return fmt.Errorf("%q is there twice", AsText(element))
		}
	}
	return nil
}

func (t Type) checkEntries(entries Values) error {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key].IsNull() {
			return fmt.Errorf("the value of %.80q is null", key)
		}
		if err := t.scalar().Check(entries[key]); err != nil {
			return fmt.Errorf("under %.80q: %w", key, err)
		}
	}
	return nil
}

func (t Type) checkMembers(what string, object tftypes.Value) error {
	values := Split(object)
	for _, member := range t.Members {
		if object.IsKnown() && member.Is(Required) && values[member.Name].IsNull() {
			return fmt.Errorf("%s needs %s", what, member.Name)
		}
		if err := member.Type.Check(values[member.Name]); err != nil {
			return fmt.Errorf("in %s, %s: %w", what, member.Name, err)
		}
	}
	return nil
}
