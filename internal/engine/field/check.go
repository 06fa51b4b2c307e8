package field

import (
	"fmt"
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
	case BoolShape:
	}
	return nil
}

func (t Type) checkElements(elements []tftypes.Value) error {
	scalar := Type{Syntax: t.Syntax, equalFunc: t.equalFunc}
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
