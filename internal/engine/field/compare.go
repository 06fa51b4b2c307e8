package field

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Same reports whether have already is what want asks for. Both are known.
func (t Type) Same(want, have tftypes.Value) bool {
	if t.normalize != nil {
		want, have = t.normalize(want), t.normalize(have)
	}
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
	case MapShape:
		return maps.EqualFunc(Split(want), Split(have), t.sameText)
	case ObjectShape:
		return want.IsNull() == have.IsNull() && t.sameObject(want, have)
	default:
		return Equal(want, have)
	}
}

func (t Type) sameText(want, have tftypes.Value) bool {
	a, b := t.Syntax.canonical(AsText(want)), t.Syntax.canonical(AsText(have))
	return a == b || t.equalFunc != nil && t.equalFunc(a, b)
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
	return !slices.ContainsFunc(left, func(have tftypes.Value) bool { return t.allowExtra == nil || !t.allowExtra(have) })
}
