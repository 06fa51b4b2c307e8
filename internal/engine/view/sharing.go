package view

import (
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/retry"
)

// A list of 500 costs Neutron about as much as 15 single reads, and the CLI asks for ten objects at a time
// without saying how many will follow. So a kind is listed once its asks times the region's reach
// listingDemand: after seven for one kind alone, and at once for each kind of a large state.
const listingDemand = 40

// gathering lets the reads that the CLI starts together be counted together.
const gathering = 10 * time.Millisecond

// demand counts the asks for a kind, and holds the list that they earned.
type demand[T cloud.Object] struct {
	writes int
	asks   int
	list   *memo.Table[memo.Only, []T]
}

// Get returns the object from a shared list if one has it. A list proves presence only, so anything
// else is asked for by itself.
func (s *Collection[T]) Get(ctx context.Context, known T) (T, error) {
	if object, ok := s.current(known); ok {
		s.countServed(ctx)
		return object, nil
	}
	if _, listed := s.shared(ctx, s.freshDemand); listed {
		if object, ok := s.current(known); ok {
			return object, nil
		}
	}
	return s.Fetch(ctx, known)
}

// Find returns the objects that match, from a shared list if that has any, and else from the cloud.
func (s *Collection[T]) Find(ctx context.Context, query cloud.Query, match func(T) bool) ([]T, error) {
	if !query.Described {
		if objects, listed := s.shared(ctx, s.freshDemand); listed {
			if found := cloud.Where(objects, match); len(found) > 0 {
				return found, nil
			}
		}
	}
	objects, err := s.List(ctx, query)
	return cloud.Where(objects, match), err
}

// FindCached is Find for warnings: it may miss what has appeared since this process first listed the kind.
func (s *Collection[T]) FindCached(ctx context.Context, query cloud.Query, match func(T) bool) ([]T, error) {
	if !query.Described {
		if objects, listed := s.shared(ctx, func() *demand[T] { return &s.cachedDemand }); listed {
			return cloud.Where(objects, match), nil
		}
	}
	objects, err := s.List(ctx, query)
	return cloud.Where(objects, match), err
}

func (s *Collection[T]) current(known T) (T, bool) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	sighting, ok := s.seen[known.Key()]
	return sighting.object, ok && sighting.writes == s.region.writes
}

// countServed counts an ask that a shared list has answered, which earns nothing more of this kind.
func (s *Collection[T]) countServed(ctx context.Context) {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	if demand := s.freshDemand(); demand.list != nil {
		demand.asks++
		s.region.readAhead(ctx, s.kind(), demand.asks)
	}
}

// freshDemand starts over after each write. The caller holds the region's mutex.
func (s *Collection[T]) freshDemand() *demand[T] {
	if s.demand.writes != s.region.writes {
		s.demand = demand[T]{writes: s.region.writes}
	}
	return &s.demand
}

// shared counts an ask, and returns the whole kind if enough have asked.
func (s *Collection[T]) shared(ctx context.Context, which func() *demand[T]) ([]T, bool) {
	list := s.earned(ctx, which, 1)
	if list == nil && retry.Sleep(ctx, gathering) == nil {
		list = s.earned(ctx, which, 0)
	}
	if list == nil {
		return nil, false
	}
	objects, err := list.Get(ctx, memo.Only{}, s.listAll)
	if ctx.Err() == nil && !cloud.IsOptional(ctx) {
		s.service.health.blameIfNeverAnswered(err)
	}
	return objects, err == nil
}

func (s *Collection[T]) earned(ctx context.Context, which func() *demand[T], asks int) *memo.Table[memo.Only, []T] {
	s.region.mu.Lock()
	defer s.region.mu.Unlock()
	demand := which()
	demand.asks += asks
	s.region.asks += asks
	var object T
	atOnce := object.ListedAtOnce() && s.region.writes == 0
	if demand.list == nil && (atOnce || demand.asks*max(demand.asks, s.region.asks) >= listingDemand) {
		s.startList(ctx, demand)
	}
	if asks > 0 && demand == &s.demand {
		s.region.readAhead(ctx, s.kind(), demand.asks)
	}
	return demand.list
}

func (s *Collection[T]) startList(ctx context.Context, demand *demand[T]) {
	reprobe := s.region.Session.Timeouts.Reprobe()
	demand.list = &memo.Table[memo.Only, []T]{KeepError: func(error) time.Duration { return reprobe }}
	demand.list.Start(ctx, memo.Only{}, s.listAll)
}

// listAll is optional, because each object can still be asked for by itself.
func (s *Collection[T]) listAll(ctx context.Context) ([]T, error) {
	return s.List(cloud.Optional(ctx), cloud.Query{})
}
