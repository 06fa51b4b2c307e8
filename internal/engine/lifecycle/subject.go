package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/engine/view"
)

// subject is one object as the state knows it.
type subject[T cloud.Object] struct {
	*base[T]
	region *view.Region
	shelf  *view.Shelf[T]
	known  T
	record record
}

func (b *base[T]) subject(known T, r record) *subject[T] {
	region := b.env.Session.Region(known.Base().Region)
	return &subject[T]{base: b, region: region, shelf: view.Of[T](region), known: known, record: r}
}

// observe asks for the verdict, from what this process has already read if it can.
func (s *subject[T]) observe(ctx context.Context) (T, presence.Verdict) {
	return s.judge(ctx, s.shelf.Get)
}

// observeNow asks the cloud.
func (s *subject[T]) observeNow(ctx context.Context) (T, presence.Verdict) {
	return s.judge(ctx, s.shelf.Fetch)
}

func (s *subject[T]) claim() presence.Claim {
	claim := presence.Claim{
		Project: s.record.Project, Owner: s.known.Base().ProjectID,
		Landmarks: slices.Clone(s.record.Landmarks), Unrecorded: len(s.record.Landmarks) == 0,
	}
	if parent := s.known.Parent(); cloud.IsUUID(parent.ID) {
		claim.Landmarks = append(claim.Landmarks, parent)
	}
	return claim
}

func (s *subject[T]) judge(ctx context.Context, read func(context.Context, T) (T, error)) (object T, verdict presence.Verdict) {
	claim := s.claim()
	verdict = presence.Judge(ctx, s.region, claim, func() (err error) {
		if request, unresolved := pendingOf(s.known); unresolved {
			object, err = s.resolve(ctx, request)
		} else {
			object, err = read(ctx, s.known)
			read = s.shelf.Fetch
		}
		return err
	})
	if verdict.State == presence.Unverified && verdict.Reason.Cause == presence.CauseNoLandmark && !claim.Unrecorded {
		s.region.Doubt(verdict.Reason)
	}
	return object, verdict
}

// anchor records what a later proof of deletion needs. The object has just been seen.
func (s *subject[T]) anchor(ctx context.Context, object T) {
	s.known = object
	s.record.Region, s.record.Key, s.record.Unread = object.Base().Region, object.Key(), false
	if project, err := s.region.Project(ctx); err == nil {
		s.record.Project = project
	}
	if s.region.AllLost(ctx, s.record.Landmarks) {
		if landmarks, err := s.region.Landmarks(ctx); err == nil {
			s.record.Landmarks = landmarks
		}
	}
}
