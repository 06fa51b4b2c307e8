package view

import (
	"maps"
	"slices"
	"time"

	"terraform-provider-holdfast/internal/cloud"
)

// Event is something that this run does or plans to do to an object.
type Event int

const (
	// Created means that this process created it, so nobody else can have built on it yet.
	Created Event = iota
	// Deleted means that this process deleted it, though a lagging read may still show it.
	Deleted
	// Present means that the state holds it, and that the region has shown it.
	Present
	// TakenOver means that its replacement has its key now, so there is nothing left to delete.
	TakenOver
	// DeletionPlanned means that the plan deletes it on behalf of another resource.
	DeletionPlanned
	// DestroyPlanned means that the plan destroys or replaces its own resource.
	DestroyPlanned
	// ReleasePlanned means that the plan updates another object so that it no longer refers to this one.
	ReleasePlanned
)

type note struct {
	event  Event
	object cloud.Ref
}

// Note records an event.
func (r *Region) Note(event Event, object cloud.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes[note{event, object}] = true
}

// Noted reports whether the event was recorded.
func (r *Region) Noted(event Event, object cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.notes[note{event, object}]
}

// HandoverPossible reports whether another resource of this run may yet give up an address or a key. The CLI
// does not say, so that is assumed for as long as this process keeps deleting or changing things.
func (r *Region) HandoverPossible() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lastRelease.IsZero() {
		r.lastRelease = time.Now()
	}
	return time.Since(r.lastRelease) < r.Session.Timeouts.Handover()
}

func (r *Region) noteRelease() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastRelease = time.Now()
}

// Unverified is an object in the state that the cloud did not confirm.
type Unverified[T cloud.Object] struct {
	Object T
	Reason *cloud.Error
}

// NoteInState records that the state holds the object, with the reason if it is unverified.
func (s *Collection[T]) NoteInState(object T, reason *cloud.Error) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	s.inState[object.Key()] = true
	if reason != nil {
		s.unverified[object.Key()] = Unverified[T]{object, reason}
	} else {
		s.region.notes[note{Present, cloud.RefOf(object)}] = true
	}
}

// InState reports whether the object is known to be in the state.
func (s *Collection[T]) InState(object T) bool {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	return s.inState[object.Key()] || s.region.notes[note{Created, cloud.RefOf(object)}]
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
