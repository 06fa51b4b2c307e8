package peer

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/resources"
)

// Attribute is one argument, block or result of a peer's type, against ours. Values are written in JSON, which
// is HCL too.
type Attribute struct {
	// Name is the peer's. A dot leads into a single block, an object or a map. A row without one is a constant.
	Name string
	// Ours is Holdfast's name, if that differs. A dot leads into the only element of a list.
	// If the kind has no attribute of that name, Holdfast lacks this one.
	Ours string
	// Members are those of each element, for blocks or a list of objects.
	Members []Attribute

	// Default is the value that the peer enforces while the argument is left out.
	Default string
	// ZeroIsUnset is set if the peer takes "", 0, false or an empty list as "left out", and Holdfast would not.
	ZeroIsUnset bool
	// WhenTrue is the value that our attribute has while this flag is true.
	WhenTrue string
	// OnlyIf names the flag without which the argument has no effect.
	OnlyIf string
	// Needless says why the argument can be left out with no loss. With Implied, that holds only for those values.
	Needless string
	Implied  []string

	// Result is what a reference to the attribute becomes, with "{}" for the object, if that is not just Ours.
	// [Configured] stands for the argument's own expression.
	Result string
	// NoResult is set if the attribute of ours holds something else than a reference to the peer's gave.
	NoResult bool
}

// Configured is the place in a Result for the expression that the block gives the argument.
const Configured = "{configured}"

// Target is the name of the attribute that it becomes.
func (a Attribute) Target() string { return cmp.Or(a.Ours, a.Name) }

// same are attributes that Holdfast has under the same name, or not at all.
func same(names ...string) []Attribute {
	rows := make([]Attribute, len(names))
	for i, name := range names {
		rows[i].Name = name
	}
	return rows
}

// zeroIsUnset is same for arguments whose zero value means "left out".
func zeroIsUnset(names ...string) []Attribute {
	rows := same(names...)
	for i := range rows {
		rows[i].ZeroIsUnset = true
	}
	return rows
}

// Find is the first row of that name.
func Find(rows []Attribute, name string) (Attribute, bool) {
	i := slices.IndexFunc(rows, func(a Attribute) bool { return a.Name == name })
	if i < 0 {
		return Attribute{}, false
	}
	return rows[i], true
}

// Target is the name of the type in Holdfast.
func (t Type) Target() string {
	if t.Plural {
		return resources.Of(t.Kind).TypeName() + "s"
	}
	return resources.Of(t.Kind).TypeName()
}

// Argument is the argument or filter of ours that a row becomes, if there is one.
func (t Type) Argument(row Attribute) (field.Attribute, bool) {
	if t.Data && row.Name != t.RegionAttribute {
		return counterpart(resources.Of(t.Kind).Filters(), row)
	}
	ours, found := counterpart(resources.Of(t.Kind).Attributes(), row)
	return ours, found && !ours.Is(field.Computed)
}

// Result is what a reference to a row becomes, with "{}" for the object, if Holdfast has that value.
func (t Type) Result(row Attribute) (string, bool) {
	if row.Result != "" || row.NoResult {
		return row.Result, !row.NoResult
	}
	attributes := resources.Of(t.Kind).Attributes()
	if t.Data {
		attributes = resources.Of(t.Kind).Results()
	}
	if _, found := counterpart(attributes, row); !found || row.WhenTrue != "" || t.Split != nil || t.Part || t.Plural && row.Name != t.RegionAttribute {
		return "", false
	}
	plain := "{}." + strings.Replace(row.Target(), ".", "[0].", 1)
	if !slices.ContainsFunc(row.Members, func(member Attribute) bool { return member.Ours != "" }) {
		return plain, true
	}
	members := make([]string, len(row.Members))
	for i, member := range row.Members {
		members[i] = member.Name + " = element." + member.Target()
	}
	return "[for element in " + plain + " : { " + strings.Join(members, ", ") + " }]", true
}

func counterpart(attributes []field.Attribute, row Attribute) (field.Attribute, bool) {
	name, _, _ := strings.Cut(row.Target(), ".")
	i := slices.IndexFunc(attributes, func(a field.Attribute) bool { return a.Name == name })
	if i < 0 || row.Needless != "" {
		return field.Attribute{}, false
	}
	return attributes[i], true
}
