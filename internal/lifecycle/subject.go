package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/inventory"
	"terraform-provider-holdfast/internal/kind"
	"terraform-provider-holdfast/internal/presence"
)

// subject is one object as the state knows it.
type subject[T cloud.Object] struct {
	*base[T]
	region *inventory.Region
	shelf  *inventory.Shelf[T]
	known  T
	record record
}

func (b *base[T]) subject(known T, r record) *subject[T] {
	region := b.env.Session.Region(known.Base().Region)
	return &subject[T]{base: b, region: region, shelf: inventory.Of[T](region), known: known, record: r}
}

// action words an operation for a message.
func (s *subject[T]) action(verb string) string {
	return fmt.Sprintf("%s %s in %s", verb, cloud.Label(s.known), s.region.Name)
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

// hold reports an object that stays in the state unverified.
func (s *subject[T]) hold(diagnostics *diag.Diagnostics, reason *cloud.Error) {
	s.outage(diagnostics, s.region.Name, reason, fmt.Sprintf(
		"Holdfast could not verify %s, and keeps it in the state as it is. If it is gone for good, "+
			"take it out with a `removed` block or `state rm`.", cloud.Label(s.known)))
}

// outage words the summary by region and cause alone, so that the CLI folds the warnings of one outage.
func (b *base[T]) outage(diagnostics *diag.Diagnostics, region string, reason *cloud.Error, consequence string) {
	b.warn(diagnostics, fmt.Sprintf("Region %s is unverified: %s", region, reason.Cause), consequence+"\n\n"+reason.Detail)
}

// warn is an error for a drift job, which reads only the exit code.
func (b *base[T]) warn(diagnostics *diag.Diagnostics, summary, detail string) {
	if b.env.Strict {
		diagnostics.AddError(summary, detail+"\n\nThis is an error because on_outage is \"fail\".")
	} else {
		diagnostics.AddWarning(summary, detail)
	}
}

// blocked adds what is in the way to an in-use error.
func (s *subject[T]) blocked(ctx context.Context, err error) error {
	if !cloud.Is(err, cloud.InUse) || s.kind.Blockers == nil {
		return err
	}
	// The operation's time may be up, and the names are still worth one read.
	blockers, _ := s.kind.Blockers(context.WithoutCancel(ctx), s.region, s.known)
	if len(blockers) == 0 {
		return err
	}
	list := "In the way, and left untouched:"
	for _, blocker := range blockers {
		list += "\n  - " + blocker
	}
	return cloud.Evidence(err).Adding("%s\nRemove them, then apply again.", list)
}

// report is [kind.Report] for an operation on this object.
func (s *subject[T]) report(diagnostics *diag.Diagnostics, verb string, err error) bool {
	if cloud.Is(err, cloud.NoAnswer) && cloud.Evidence(err).Fate == cloud.Crashed {
		err = cloud.Evidence(err).Adding("The region answers other requests, so the cause is most likely in this one. " +
			"Some clouds fail this way on an emoji or another four-byte character in a name, description or tag.")
	}
	return kind.Report(diagnostics, s.action(verb), err)
}
