package view

import (
	"maps"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// Created reports whether this process created the object, so that nobody else can have built on it yet.
func (r *Region) Created(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.created[ref]
}

// PlanDeletion records that the plan being made deletes the object on behalf of another resource.
func (r *Region) PlanDeletion(ref cloud.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deletionPlanned[ref] = true
}

// DeletionPlanned reports whether PlanDeletion was called for the object.
func (r *Region) DeletionPlanned(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.deletionPlanned[ref]
}

// MarkCreated records that this process created the object.
func (s *Collection[T]) MarkCreated(object T) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	s.region.created[cloud.RefOf(object)] = true
}

// Unverified is an object in the state that the cloud did not confirm.
type Unverified[T cloud.Object] struct {
	Object T
	Reason *cloud.Error
}

// NoteInState records that the state holds the object, with the reason if it is unverified.
func (s *Collection[T]) NoteInState(object T, wrongDatabase *cloud.Error) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	s.inState[object.Key()] = true
	if wrongDatabase != nil {
		s.unverified[object.Key()] = Unverified[T]{object, wrongDatabase}
	}
}

// InState reports whether the object is known to be in the state.
func (s *Collection[T]) InState(object T) bool {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	return s.inState[object.Key()] || s.region.created[cloud.RefOf(object)]
}

// IsUnverified reports whether this process left the object unverified.
func (s *Collection[T]) IsUnverified(object T) bool {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	_, unverified := s.unverified[object.Key()]
	return unverified
}

// Unverified are all the objects that it did.
func (s *Collection[T]) Unverified() []Unverified[T] {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	return slices.Collect(maps.Values(s.unverified))
}
