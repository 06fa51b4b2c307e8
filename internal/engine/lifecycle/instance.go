package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/engine/view"
)

// instance is one object as the state knows it.
type instance[T cloud.Object] struct {
	*base[T]
	region     *view.Region
	collection *view.Collection[T]
	known      T
	record     record
}

func (b *base[T]) instance(known T, r record) *instance[T] {
	region := b.env.Session.Region(known.Base().Region)
	return &instance[T]{base: b, region: region, collection: view.Of[T](region), known: known, record: r}
}

// observe asks for the verdict, from what this process has already read if it can.
func (s *instance[T]) observe(ctx context.Context) (T, presence.Verdict) {
	return s.judge(ctx, s.collection.Get)
}

// observeNow asks the cloud.
func (s *instance[T]) observeNow(ctx context.Context) (T, presence.Verdict) {
	return s.judge(ctx, s.collection.Fetch)
}

func (s *instance[T]) recorded() presence.Recorded {
	recorded := presence.Recorded{
		Project: s.record.Project, Owner: s.known.Base().ProjectID,
		Landmarks: slices.Clone(s.record.Landmarks), Unrecorded: len(s.record.Landmarks) == 0,
	}
	if parent := s.known.Parent(); cloud.IsUUID(parent.ID) {
		recorded.Landmarks = append(recorded.Landmarks, parent)
	}
	return recorded
}

func (s *instance[T]) judge(ctx context.Context, read func(context.Context, T) (T, error)) (object T, verdict presence.Verdict) {
	recorded := s.recorded()
	verdict = presence.Judge(ctx, s.region, recorded, func() (err error) {
		if request, unresolved := pendingOf(s.known); unresolved {
			object, err = s.resolve(ctx, request)
		} else {
			object, err = read(ctx, s.known)
			read = s.collection.Fetch
		}
		return err
	})
	if verdict.State == presence.Unverified && verdict.Reason.Cause == presence.CauseNoLandmark && !recorded.Unrecorded {
		s.region.MarkWrongDatabase(verdict.Reason)
	}
	return object, verdict
}

// recordLandmarks records what a later proof of deletion needs. The object has just been seen.
func (s *instance[T]) recordLandmarks(ctx context.Context, object T) {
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
