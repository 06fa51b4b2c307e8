package resources

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// Planned is a create in a plan.
type Planned struct {
	Values field.Values
	// Pending are the arguments that are configured, and not known yet.
	Pending []string
}

// Candidate is an object that a planned create could be.
type Candidate struct {
	Listed
	// Identified is false if only the arguments agree, with no name, address or other key among them.
	Identified bool
	// Doubts are what speaks against it.
	Doubts []string
}

func (e entry[T]) Duplicates(ctx context.Context, region *view.Region, planned Planned, among []Listed) ([]Candidate, error) {
	resolved, err := e.kind.Resolve(ctx, region, planned.Values)
	if err != nil {
		return nil, err
	}
	for _, reference := range e.kind.References {
		delete(resolved, reference.Resolved)
	}
	c := comparison[T]{kind: e.kind, planned: planned, spec: e.kind.Managed().Decode(resolved)}
	c.wanted = e.kind.Managed().Encode(c.spec)
	c.stated = cloud.Where(e.kind.Managed().Without(field.Local|field.CreateOnly), func(f field.Field[T]) bool {
		return f.Name != kind.AllTags && field.Has(resolved[f.Name])
	})
	var identified, alike []Candidate
	for _, listed := range among {
		switch other := e.typed(listed.Object); {
		case e.kind.Duplicate(c.spec, other):
			identified = append(identified, Candidate{listed, true, c.doubtsDespiteKey(other, listed.Unfinished)})
		case !c.kind.HasNaturalKey(c.spec) && !e.CloudOwned(other) && c.agrees(other):
			alike = append(alike, Candidate{listed, false, c.doubtsWithoutKey(other, listed.Unfinished)})
		}
	}
	if len(identified) > 0 {
		return identified, nil
	}
	return alike, nil
}

// comparison holds a planned create against live objects.
type comparison[T cloud.Object] struct {
	kind    *kind.Kind[T]
	planned Planned
	spec    T
	wanted  field.Values
	// stated are the fields that the plan knows, without the tags.
	stated field.Table[T]
}

func (c comparison[T]) differing(other T) field.Table[T] {
	return cloud.Where(c.stated, func(f field.Field[T]) bool {
		have, shown := f.Get(&other)
		return shown && !f.Type.Same(c.wanted[f.Name], have)
	})
}

// agrees also rules out an object that is on something already, where the plan has yet to make that.
func (c comparison[T]) agrees(other T) bool {
	var pending field.Table[T] = cloud.Where(c.kind.Managed(), func(f field.Field[T]) bool { return slices.Contains(c.planned.Pending, f.Name) })
	return len(c.differing(other)) == 0 && !c.hasOtherTags(other) && len(kind.Targets(pending.Attributes(), pending.Encode(other))) == 0
}

func (c comparison[T]) tags() []string {
	return slices.Concat(c.planned.Values.Texts(kind.Tags), c.planned.Values.Texts(kind.AllTags))
}

func (c comparison[T]) lacksTags(other T) bool {
	has := other.Base().Tags
	return has.Set && slices.ContainsFunc(c.tags(), func(tag string) bool { return !slices.Contains(has.Value, tag) })
}

func (c comparison[T]) hasOtherTags(other T) bool {
	return c.lacksTags(other) && len(other.Base().Tags.Value) > 0
}

// doubtsDespiteKey are for an object with the planned name or natural key. A natural key outweighs the settings
// that an apply changes in place. So does a create token, as that create had yet to send some of them.
func (c comparison[T]) doubtsDespiteKey(other T, unfinished bool) (doubts []string) {
	weak := !c.kind.HasNaturalKey(c.spec) && !unfinished
	for _, f := range c.differing(other) {
		name := f.Name
		if name == c.kind.Label.Full() {
			name = string(c.kind.Label)
		}
		telling := weak || f.Is(field.Immutable) || name == kind.Description || name == string(c.kind.Label)
		if telling && !field.Blank(c.wanted[f.Name]) {
			doubts = append(doubts, "its "+name+" differs")
		}
	}
	if weak {
		return append(doubts, c.doubtsOfMarks(other)...)
	}
	if c.hasOtherTags(other) {
		doubts = append(doubts, "its tags differ")
	}
	return doubts
}

// doubtsWithoutKey are for an object that only agrees with all that the plan knows.
func (c comparison[T]) doubtsWithoutKey(other T, unfinished bool) []string {
	doubts := cloud.Each(c.planned.Pending, func(name string) string { return "the planned " + name + " is not known yet" })
	if unfinished {
		return doubts
	}
	return append(doubts, c.doubtsOfMarks(other)...)
}

// doubtsOfMarks finds the signs of another owner: it lacks our tags, or has marks where the plan has none.
func (c comparison[T]) doubtsOfMarks(other T) (doubts []string) {
	if c.spec.Base().Description.Value == "" && other.Base().Description.Value != "" {
		doubts = append(doubts, "its description differs")
	}
	if c.lacksTags(other) || len(c.tags()) == 0 && len(other.Base().Tags.Value) > 0 {
		doubts = append(doubts, "its tags differ")
	}
	return doubts
}
