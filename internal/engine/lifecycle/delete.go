package lifecycle

import (
	"context"
	"math"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/presence"
)

// Delete implements [resource.Resource]. It needs the same proof as a read: with an error, the object stays.
func (m *managed[T]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	stored := field.Split(req.State.Raw)
	s := m.instance(m.fields.Decode(stored), loadRecord(ctx, req.Private, &resp.Diagnostics))
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, race, cancel := m.limited(ctx, stored, "delete")
	defer cancel()
	s.report(&resp.Diagnostics, "delete", s.blocked(ctx, s.remove(ctx, race), s.kind.Blockers))
}

// Remove deletes an object that is in no state. race is how long to wait for
// what is in the way.
func Remove[T cloud.Object](ctx context.Context, k *kind.Kind[T], env *kind.Env, object T, race time.Duration) error {
	s := (&base[T]{kind: k, env: env}).instance(object, record{})
	return s.blocked(ctx, s.remove(ctx, race), s.kind.Blockers)
}

func (s *instance[T]) remove(ctx context.Context, race time.Duration) error {
	project, err := s.region.Project(ctx)
	if err == nil {
		err = presence.SameProject(s.record.Project, project)
	}
	if err != nil {
		return err
	}
	// The CLI drops the record of a tainted object that it replaces, so that has to be seen and anchored anew.
	if isPlaceholder(s.known) || s.record.Project == "" {
		object, verdict := s.observeNow(ctx)
		if verdict.State != presence.Present {
			return unlessGone(verdict)
		}
		known := s.known
		if s.recordLandmarks(ctx, object); !isPlaceholder(known) {
			s.known = known // which has what only the state knows
		}
	}
	timeouts, proved := s.env.Session.Timeouts, false
	err = timeouts.Retry(ctx, s.retryWindow(race, 0), func() error {
		err := s.collection.Delete(ctx, s.known)
		if cloud.Is(err, cloud.InUse) && s.kind.Unblock != nil {
			if failure := s.kind.Unblock(ctx, s.region, s.known); failure != nil {
				return failure
			}
		}
		if cloud.Is(err, cloud.NotFound, cloud.Detached) {
			_, verdict := s.observeNow(ctx)
			proved = verdict.State == presence.Gone
			return unlessGone(verdict)
		}
		return err
	})
	if err != nil || proved || !s.env.Session.Backend.Traits().Eventual {
		return err
	}
	// Unlike Await, this gives up at once on a region that is known to be down.
	return timeouts.Retry(ctx, func(err error) time.Duration {
		if cloud.Is(err, cloud.NotReady) {
			return math.MaxInt64
		}
		return s.retryWindow(race, 0)(err)
	}, func() error {
		_, verdict := s.observeNow(ctx)
		if verdict.State == presence.Present {
			return cloud.Unfinished("it is still being deleted")
		}
		return unlessGone(verdict)
	})
}

func unlessGone(verdict presence.Verdict) error {
	switch verdict.State {
	case presence.Gone:
		return nil
	case presence.Present:
		return cloud.Fail(cloud.NoAnswer, "the region both denies and shows it", "It stays in the state.")
	default:
		return verdict.Reason.Adding("Without proof that it is deleted, it stays in the state. Apply again once this is resolved.")
	}
}
