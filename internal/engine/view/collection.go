package view

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// Collection is one kind's objects in one region.
type Collection[T cloud.Object] struct {
	region    *Region
	store     cloud.Store[T]
	missing   error
	described memo.Table[string, []T]

	// The rest is guarded by the region's mutex.
	demand       demand[T]
	cachedDemand demand[T]
	seen         map[string]sighting[T]
	inState      map[string]bool
	unverified   map[string]Unverified[T]
}

// anyCollection is a [Collection] of some kind.
type anyCollection interface{ kind() cloud.Kind }

func (*Collection[T]) kind() cloud.Kind { return cloud.KindOf[T]() }

type sighting[T cloud.Object] struct {
	object T
	writes int
}

// Of is the region's collection for T. If the API has no such kind, every call on it says so.
func Of[T cloud.Object](region *Region) *Collection[T] {
	region.mu.Lock()
	defer region.mu.Unlock()
	if collection, ok := region.collections[cloud.KindOf[T]()].(*Collection[T]); ok {
		return collection
	}
	collection := &Collection[T]{region: region, seen: map[string]sighting[T]{}, inState: map[string]bool{}, unverified: map[string]Unverified[T]{}}
	collection.store, collection.missing = cloud.StoreOf[T](region.Session.Backend)
	region.collections[collection.kind()] = collection
	return collection
}

// Fetch asks the cloud for the object now.
func (s *Collection[T]) Fetch(ctx context.Context, known T) (T, error) {
	var object T
	err := s.read(ctx, func(ctx context.Context) (found []T, err error) {
		object, err = s.store.Get(ctx, known)
		return []T{object}, err
	})
	return object, err
}

// List asks the cloud for a list now. The caller must compare what it gets with what it asked for.
func (s *Collection[T]) List(ctx context.Context, query cloud.Query) (objects []T, err error) {
	err = s.read(ctx, func(ctx context.Context) (_ []T, err error) {
		objects, err = s.store.List(ctx, s.region.Name, query)
		return objects, err
	})
	return objects, err
}

func (s *Collection[T]) read(ctx context.Context, read func(context.Context) ([]T, error)) error {
	if s.missing != nil {
		return s.missing
	}
	s.region.mu.Lock()
	writes := s.region.writes
	s.region.mu.Unlock()
	return s.region.health.read(ctx, func(ctx context.Context) error {
		objects, err := read(ctx)
		if err != nil {
			return err
		}
		s.region.mu.Lock()
		defer s.region.mu.Unlock()
		for _, object := range objects {
			s.seen[object.Key()] = sighting[T]{object, writes}
		}
		return nil
	})
}

// Seen is the object as this process last saw it, however long ago.
func (s *Collection[T]) Seen(known T) (T, bool) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	sighting, ok := s.seen[known.Key()]
	return sighting.object, ok
}

// GetCached is Get for values that never change: any earlier sighting will do.
func (s *Collection[T]) GetCached(ctx context.Context, known T) (T, error) {
	if object, ok := s.Seen(known); ok {
		return object, nil
	}
	return s.Get(ctx, known)
}

// Create sends one create request.
func (s *Collection[T]) Create(ctx context.Context, spec T) (created T, err error) {
	err = s.write(func() (err error) {
		created, err = s.store.Create(ctx, spec)
		return err
	})
	if err == nil && !created.Base().Building {
		s.region.mu.Lock()
		defer s.region.mu.Unlock()
		s.seen[created.Key()] = sighting[T]{object: created, writes: -1}
	}
	return created, err
}

// Update sends a change.
func (s *Collection[T]) Update(ctx context.Context, current, change T) (updated T, err error) {
	err = s.write(func() (err error) {
		updated, err = s.store.Update(ctx, current, change)
		return err
	})
	return updated, err
}

// Delete sends one delete request.
func (s *Collection[T]) Delete(ctx context.Context, known T) error {
	return s.write(func() error { return s.store.Delete(ctx, known) })
}

func (s *Collection[T]) write(write func() error) error {
	if s.missing != nil {
		return s.missing
	}
	if err := s.region.health.down(); err != nil {
		return err
	}
	// Counted on both sides, since a read that overlaps the write may or may not see it.
	s.region.countWrite()
	defer s.region.countWrite()
	return write()
}

func (r *Region) countWrite() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writes++
	r.asks = 0
}

// DescriptionOf asks an API that shows descriptions only on request, once per process. It is unset if that fails.
func (s *Collection[T]) DescriptionOf(ctx context.Context, object T) cloud.Opt[string] {
	described, _ := s.described.Get(ctx, object.Parent().ID, func(ctx context.Context) ([]T, error) {
		return s.store.List(ctx, s.region.Name, cloud.Query{Parent: object.Parent().ID, Described: true})
	})
	for _, other := range described {
		if other.Key() == object.Key() {
			return other.Base().Description
		}
	}
	return cloud.Opt[string]{}
}
