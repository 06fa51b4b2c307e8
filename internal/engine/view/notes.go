package view

import (
	"maps"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// Made reports whether this process created the object, so that nobody else can have built on it yet.
func (r *Region) Made(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.made[ref]
}

// Doom records that the plan being made deletes the object on behalf of another resource.
func (r *Region) Doom(ref cloud.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.doomed[ref] = true
}

// Doomed reports whether Doom was called for the object.
func (r *Region) Doomed(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.doomed[ref]
}

// Claim records that this process created the object.
func (s *Shelf[T]) Claim(object T) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	s.region.made[cloud.RefOf(object)] = true
}

// Held is an object in the state that the cloud did not confirm.
type Held[T cloud.Object] struct {
	Object T
	Reason *cloud.Error
}

// NoteInState records that the state holds the object, with the reason if it is unverified.
func (s *Shelf[T]) NoteInState(object T, doubt *cloud.Error) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	s.inState[object.Key()] = true
	if doubt != nil {
		s.unreached[object.Key()] = Held[T]{object, doubt}
	}
}

// InState reports whether the object is known to be in the state.
func (s *Shelf[T]) InState(object T) bool {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	return s.inState[object.Key()] || s.region.made[cloud.RefOf(object)]
}

// IsHeld reports whether this process left the object unverified.
func (s *Shelf[T]) IsHeld(object T) bool {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	_, held := s.unreached[object.Key()]
	return held
}

// Unverified are all the objects that it did.
func (s *Shelf[T]) Unverified() []Held[T] {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	return slices.Collect(maps.Values(s.unreached))
}
