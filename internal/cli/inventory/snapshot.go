// Package inventory lists everything in a region, and relates objects to each other and to states.
// It knows no kind: all follows from what the kinds declare.
package inventory

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

var entries = func() map[cloud.Kind]resources.Entry {
	byKind := map[cloud.Kind]resources.Entry{}
	for _, entry := range slices.Concat(resources.Kinds, resources.Workloads) {
		byKind[entry.Kind()] = entry
	}
	return byKind
}()

// EntryOf is the entry of a listed object's kind.
func EntryOf(object cloud.Object) resources.Entry { return entries[object.Kind()] }

// IsWorkload reports whether the object is of a kind that Holdfast has no resource for.
func IsWorkload(object cloud.Object) bool {
	return slices.Contains(resources.Workloads, EntryOf(object))
}

// Snapshot is one region's objects.
type Snapshot struct {
	Region  *view.Region
	Project string
	// Visible includes other projects' objects, and those that the cloud manages. Among Holdfast's own kinds,
	// each comes after those that it depends on.
	Visible []cloud.Object
	// Gaps are the services, other than the network's, whose objects are missing.
	Gaps []Gap

	// lists has an entry, if only an empty one, for each kind that the region has and that was read.
	lists map[cloud.Kind][]resources.Listed
	byRef map[cloud.Ref]cloud.Object
	below map[cloud.Ref][]cloud.Object
	// uses and users include the tie between an object and what is plugged into it.
	uses    map[cloud.Ref][]cloud.Ref
	users   map[cloud.Ref][]cloud.Object
	holders map[cloud.Ref]cloud.Ref
}

// Gap is a service that gave no list that can be believed.
type Gap struct {
	Service cloud.Service
	Err     error
}

// index relates the objects of the lists.
func (s *Snapshot) index() {
	s.Visible, s.byRef, s.below = nil, map[cloud.Ref]cloud.Object{}, map[cloud.Ref][]cloud.Object{}
	for _, entry := range slices.Concat(resources.Kinds, resources.Workloads) {
		for _, listed := range s.lists[entry.Kind()] {
			object := listed.Object
			s.Visible, s.byRef[cloud.RefOf(object)] = append(s.Visible, object), object
			s.below[object.Parent()] = append(s.below[object.Parent()], object)
		}
	}
	s.uses, s.users, s.holders = map[cloud.Ref][]cloud.Ref{}, map[cloud.Ref][]cloud.Object{}, map[cloud.Ref]cloud.Ref{}
	for _, object := range s.Visible {
		for _, used := range EntryOf(object).Uses(object, s) {
			s.link(object, used)
		}
		s.holders[cloud.RefOf(object)] = EntryOf(object).HeldBy(object, s)
	}
	for _, object := range s.Visible {
		if holder, held := s.Holder(object); held && !slices.Contains(s.Uses(holder), cloud.RefOf(object)) {
			s.link(holder, cloud.RefOf(object))
		}
	}
}

func (s *Snapshot) link(user cloud.Object, used cloud.Ref) {
	s.uses[cloud.RefOf(user)] = append(s.uses[cloud.RefOf(user)], used)
	s.users[used] = append(s.users[used], user)
}

// Find is the visible object that a reference points to.
func (s *Snapshot) Find(ref cloud.Ref) (cloud.Object, bool) {
	object, visible := s.byRef[ref]
	return object, visible
}

// Below are the objects that have the given one as their parent.
func (s *Snapshot) Below(parent cloud.Ref) []cloud.Object { return s.below[parent] }

// All are the visible objects of a kind.
func (s *Snapshot) All(of cloud.Kind) []cloud.Object {
	return cloud.Each(s.lists[of], func(listed resources.Listed) cloud.Object { return listed.Object })
}

// InProject are the objects of a kind that the project owns.
func (s *Snapshot) InProject(of cloud.Kind) []resources.Listed {
	return cloud.Where(s.lists[of], func(listed resources.Listed) bool { return listed.Object.Base().ProjectID == s.Project })
}

// Uses are the objects that would break this one by going. Some may not be visible.
func (s *Snapshot) Uses(object cloud.Object) []cloud.Ref { return s.uses[cloud.RefOf(object)] }

// Users are the objects that use this one.
func (s *Snapshot) Users(object cloud.Object) []cloud.Object { return s.users[cloud.RefOf(object)] }

// Own reports whether the project owns the object, and the cloud manages neither it nor its parent.
func (s *Snapshot) Own(object cloud.Object) bool {
	managed := func(o cloud.Object) bool { return EntryOf(o).CloudOwned(o) }
	parent, found := s.Find(object.Parent())
	return object.Base().ProjectID == s.Project && !managed(object) && (!found || !managed(parent))
}

// HeldBy is what the object says that it is plugged into. That need not be visible, or exist.
func (s *Snapshot) HeldBy(object cloud.Object) cloud.Ref { return s.holders[cloud.RefOf(object)] }

// IsPlumbing reports an object that the cloud keeps for its parent, and that is never in the way by itself.
func (s *Snapshot) IsPlumbing(object cloud.Object) bool {
	return s.HeldBy(object).ID != "" && s.HeldBy(object) == object.Parent()
}

// Holder is the visible object that this one is plugged into.
func (s *Snapshot) Holder(object cloud.Object) (cloud.Object, bool) {
	holder, visible := s.Find(s.HeldBy(object))
	return holder, visible && !s.IsPlumbing(object)
}

// Principal is the object that people know this one by: its holder if the cloud made it for that, or else itself.
func (s *Snapshot) Principal(object cloud.Object) cloud.Object {
	if holder, held := s.Holder(object); held && !s.Own(object) {
		return holder
	}
	return object
}

// HolderUnchecked reports an object that is plugged into something of a kind that could not be listed.
func (s *Snapshot) HolderUnchecked(object cloud.Object) bool {
	_, listed := s.lists[s.HeldBy(object).Kind]
	return s.HeldBy(object).ID != "" && !listed
}
