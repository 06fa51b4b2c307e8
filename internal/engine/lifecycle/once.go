package lifecycle

import (
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/retry"
)

// How often a create is sent at most, if each time it is shown not to have happened.
const (
	maxSends   = 9
	maxCrashes = 3
)

// attempt is the making of exactly one object. No request is sent again before looking for its result,
// and only an object that is provably ours is taken.
type attempt[T cloud.Object] struct {
	*instance[T]
	// request is the spec as sent.
	request T
	// token marks the object in its description. Without one, its natural key does.
	token string
	// uncertain is set once a request may have been committed.
	uncertain bool
}

// createOnce creates s.known. If the outcome stays unknown, the result is a placeholder beside the error.
func (s *instance[T]) createOnce(ctx context.Context, race time.Duration) (T, error) {
	var none T
	a, err := s.newAttempt(ctx)
	if err != nil {
		return none, err
	}
	p, started := s.env.Session.Timeouts, time.Now()
	pauses := p.Pauses()
	for sends, crashes := 0, 0; ; {
		object, err := s.collection.Create(ctx, a.request)
		if err == nil || object.Base().ID != "" {
			a.sweep(ctx, object)
			return object, err
		}
		evidence := cloud.Evidence(err)
		lost := evidence.Class == cloud.NoAnswer && evidence.Outcome != cloud.NotSent
		if a.uncertain = a.uncertain || lost; a.uncertain {
			found, lookErr := a.look(ctx, a.grace(evidence))
			if len(found) > 0 {
				a.sweep(ctx, found[0])
				return found[0], nil
			}
			if lost {
				sends++
			}
			if lookErr != nil || lost && (evidence.Outcome == cloud.Running || evidence.Outcome == cloud.Dropped && sends == maxSends) {
				return placeholderFor(s.known, pending{time.Now(), a.token, evidence.Operation}), evidence.Adding("The request may still be running, so it was not sent again.")
			}
		}
		if evidence.Outcome == cloud.Crashed {
			crashes++
		}
		racing := cloud.Is(err, cloud.NotReady, cloud.InUse) && time.Since(started) < race
		if again := racing || lost && sends < maxSends && crashes < maxCrashes; !again || retry.Sleep(ctx, pauses.NextBackOff()) != nil {
			return none, a.explain(ctx, err)
		}
	}
}

// newAttempt chooses how the object will be recognised.
func (s *instance[T]) newAttempt(ctx context.Context) (*attempt[T], error) {
	store, err := cloud.StoreOf[T](s.env.Session.Backend)
	if err != nil {
		return nil, err
	}
	keyed, tokenless := store.(cloud.Tokenless[T])
	if tokenless {
		if s.known, err = keyed.WithNaturalKey(ctx, s.known); err != nil {
			return nil, err
		}
	}
	a := &attempt[T]{instance: s, request: s.known}
	describable := s.kind.Has(kind.Description)
	switch {
	case describable && !s.kind.KeepsToken && s.kind.HasNaturalKey(s.known) && s.region.Created(s.known.Parent()):
		// Nobody else can have built on a parent that is seconds old, which saves the token's removal.
	case describable && !tokenless:
		a.token = cloud.NewToken()
		cloud.MetaOf(&a.request).Description = s.marked(a.token)
	default:
		// A natural key shows that an object is ours only if there was none before.
		duplicates, err := s.candidates(ctx, "")
		if err != nil || len(duplicates) > 0 {
			return nil, exists(duplicates, err)
		}
	}
	return a, nil
}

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
	return cloud.Where(objects, match), err
}

// grace is how long the result of a failed request may take to show.
func (a *attempt[T]) grace(evidence *cloud.Error) time.Duration {
	unfinished := evidence.Class == cloud.NoAnswer && (evidence.Outcome == cloud.Running || evidence.Outcome == cloud.Dropped)
	if unfinished || a.env.Session.Backend.Traits().Eventual {
		return a.env.Session.Timeouts.Read()
	}
	return 0
}

// look returns no objects and no error only with the proof that a deletion needs: a region in trouble
// gives empty lists too.
func (a *attempt[T]) look(ctx context.Context, grace time.Duration) (found []T, err error) {
	search := func() error {
		if found, err = a.candidates(ctx, a.token); err != nil {
			return err
		}
		if found = cloud.Where(found, func(object T) bool { return !a.collection.InState(object) }); len(found) == 0 {
			return &cloud.Error{Class: cloud.NotFound}
		}
		return nil
	}
	if a.env.Session.Timeouts.Retry(ctx, func(error) time.Duration { return grace }, search) == nil {
		return found, nil
	}
	if verdict := presence.Judge(ctx, a.region, a.recorded(), search); verdict.Reason != nil {
		return nil, verdict.Reason
	}
	return found, nil
}

// sweep deletes what an earlier request made after all. Those objects carry our token.
func (a *attempt[T]) sweep(ctx context.Context, kept T) {
	if !a.uncertain || a.token == "" {
		return
	}
	found, _ := a.candidates(ctx, a.token)
	for _, extra := range found {
		if extra.Key() != kept.Key() {
			_ = a.base.instance(extra, a.record).remove(ctx, 0) // if this fails, the token still tells whose it is
		}
	}
}

// explain adds the import block to a refusal that an existing object caused.
func (a *attempt[T]) explain(ctx context.Context, err error) error {
	if cloud.Is(err, cloud.Exists, cloud.Invalid) && a.kind.HasNaturalKey(a.known) {
		if duplicates, _ := a.candidates(ctx, ""); len(duplicates) > 0 {
			return exists(duplicates, nil)
		}
	}
	return err
}

func exists[T cloud.Object](duplicates []T, lookErr error) error {
	if lookErr != nil {
		return lookErr
	}
	return cloud.Fail(cloud.Exists, "it exists already", "It is %s.", cloud.Label(duplicates[0])).
		Adding("Holdfast adopts nothing silently. To manage it here, add:\n\n%s", kind.ImportBlock(importid.Format(duplicates[0])))
}
