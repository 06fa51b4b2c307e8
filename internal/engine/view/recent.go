package view

import (
	"context"
	"slices"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// recentList is a whole kind as it was a moment ago, whatever this process has written since.
type recentList[T cloud.Object] struct {
	objects []T
	at      time.Time
}

// ListRecent is the whole kind, from a list that the checks before many deletes can share.
func (s *Collection[T]) ListRecent(ctx context.Context) ([]T, error) {
	s.recent.Forget(memo.Only{}, func(list recentList[T]) bool { return time.Since(list.at) > s.region.Session.Timeouts.Recent() })
	list, err := s.recent.Get(ctx, memo.Only{}, func(ctx context.Context) (recentList[T], error) {
		objects, err := s.List(ctx, cloud.Query{})
		return recentList[T]{objects, time.Now()}, err
	})
	return list.objects, err
}

// GetRecent is one object, from ListRecent once enough have been asked for.
func (s *Collection[T]) GetRecent(ctx context.Context, known T) (T, error) {
	s.region.mu.Lock()
	s.recentAsks++
	worthAList := s.recentAsks*s.recentAsks >= listingDemand
	s.region.mu.Unlock()
	if worthAList {
		objects, _ := s.ListRecent(cloud.Optional(ctx))
		if i := slices.IndexFunc(objects, func(object T) bool { return object.Key() == known.Key() }); i >= 0 {
			return objects[i], nil
		}
	}
	return s.Fetch(ctx, known)
}
