package lifecycle

import (
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/engine/view"
)

func (s *instance[T]) marked(token string) cloud.Opt[string] {
	return cloud.Some(cloud.WithToken(s.known.Base().Description.Value, token))
}

// candidates are the objects with the token or, without one, the natural key.
func (s *instance[T]) candidates(ctx context.Context, token string) ([]T, error) {
	query, match := s.kind.DuplicateQuery(s.known), func(other T) bool { return s.kind.Duplicate(s.known, other) }
	if token != "" {
		query = cloud.Query{Parent: s.known.Parent().ID, Description: s.marked(token), Described: true}
		match = func(other T) bool { return other.Base().Description == query.Description }
	}
	objects, err := s.collection.List(ctx, query)
	return cloud.Where(objects, func(other T) bool { return match(other) && !s.region.Noted(view.Deleted, idOf(other)) }), err
}

// sweep deletes what an earlier request made after all. Those objects carry our token.
func (a *attempt[T]) sweep(ctx context.Context, kept T) {
	if a.lost == 0 || a.token == "" {
		return
	}
	found, _ := a.candidates(ctx, a.token)
	for _, extra := range found {
		if extra.Key() != kept.Key() {
			_ = a.base.instance(extra, a.record).remove(ctx, 0) // if this fails, the token still tells whose it is
		}
	}
}

// look returns no objects and no error only with the proof that a deletion needs: a region in trouble
// gives empty lists too, and so does a replica that has not caught up.
func (a *attempt[T]) look(ctx context.Context, evidence *cloud.Error) (found []T, err error) {
	search := func(ctx context.Context) error {
		if found, err = a.candidates(ctx, a.token); err != nil {
			return err
		}
		if found = cloud.Where(found, func(object T) bool { return !a.collection.InState(object) }); len(found) == 0 {
			return &cloud.Error{Class: cloud.NotFound}
		}
		return nil
	}
	grace := a.grace(evidence)
	if a.env.Session.Timeouts.Retry(ctx, func(error) time.Duration { return grace }, func() error { return search(ctx) }) == nil {
		return found, nil
	}
	if isLost(evidence) {
		a.record.Written = time.Now()
	}
	recorded := a.recorded()
	recorded.Pending = true
	if verdict := presence.Judge(ctx, a.service, recorded, search); verdict.Reason != nil {
		return nil, verdict.Reason
	}
	return found, nil
}

// grace is how long a failed request may take to be committed.
func (a *attempt[T]) grace(evidence *cloud.Error) time.Duration {
	if isLost(evidence) && (evidence.Outcome == cloud.Running || evidence.Outcome == cloud.Dropped) || a.env.Session.Backend.Traits().Eventual {
		return a.env.Session.Timeouts.Read()
	}
	return 0
}
