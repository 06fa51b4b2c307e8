package cleanup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/engine/view"
)

// ErrChanged stops a cleanup whose plan no longer holds.
var ErrChanged = errors.New("it has changed since it was listed")

// MarkLeftovers marks each object that was found through one that is deleted before it, such as a server's
// volume. After an interruption nothing else would lead to it.
func (p *Plan) MarkLeftovers(ctx context.Context) error {
	earlier := map[cloud.Ref]bool{}
	for _, step := range p.Delete {
		object, entry := step.Object, inventory.EntryOf(step.Object)
		if earlier[p.selection.Choices[cloud.RefOf(object)].Via] && entry.Nature().Role.HasMarks() {
			fresh, err := p.recheck(ctx, object)
			if err == nil {
				err = entry.Mark(ctx, p.selection.Region, fresh, p.criteria.Leftover())
			}
			// Without tags it can still be deleted, and one that is gone is proved so in its turn.
			if err != nil && !cloud.Is(err, cloud.Unsupported) && !presence.IsDenial(err) {
				return failure("mark", object, err)
			}
		}
		earlier[cloud.RefOf(object)] = true
	}
	return nil
}

func failure(action string, object cloud.Object, err error) error {
	return fmt.Errorf("cannot %s %s in %s: %w", action, cloud.Label(object), object.Base().Region, err)
}

// Remove deletes one of the plan's objects, once all before it are deleted, if it is still as the plan saw it.
func (p *Plan) Remove(ctx context.Context, env *kind.Env, object cloud.Object) error {
	if err := p.remove(ctx, env, object); err != nil {
		return failure("delete", object, err)
	}
	return nil
}

func (p *Plan) remove(ctx context.Context, env *kind.Env, object cloud.Object) error {
	region := p.selection.Region
	_, err := p.recheck(ctx, object)
	if with, along := p.goesWith[cloud.RefOf(object)]; presence.IsDenial(err) && along && region.Noted(view.Deleted, with) {
		return nil
	}
	if presence.IsDenial(err) {
		err = p.proveGone(ctx, object)
		if err == nil {
			region.Note(view.Deleted, cloud.Ref{Kind: object.Kind(), ID: object.Base().ID})
		}
		return err
	}
	if err != nil {
		return err
	}
	for _, ref := range p.takenAlong(object) {
		if along, visible := p.selection.Find(ref); visible {
			ref.ID = along.Base().ID // which the lifecycle goes by, rather than the key
		}
		region.Note(view.DeletionPlanned, ref)
	}
	if err := inventory.EntryOf(object).Remove(ctx, env, object, env.Session.Timeouts.Read()); err != nil || !inventory.IsWorkload(object) {
		return err
	}
	return p.awaitDeletion(ctx, object)
}

// recheck reads the object anew. It must still have the marks that selected it, and no tie that the plan does not know.
func (p *Plan) recheck(ctx context.Context, object cloud.Object) (cloud.Object, error) {
	s, entry := p.selection, inventory.EntryOf(object)
	fresh, err := entry.Reread(ctx, s.Region, object)
	if err != nil {
		return nil, err
	}
	if s.Choices[cloud.RefOf(object)].Via.ID == "" && p.criteria.Why(fresh) == "" {
		return nil, fmt.Errorf("%w: its name and tags no longer select it", ErrChanged)
	}
	ties := func(o cloud.Object) []cloud.Ref {
		return slices.Concat(entry.Uses(o, s), entry.Children(o), []cloud.Ref{entry.HeldBy(o, s)})
	}
	known := ties(object)
	for _, ref := range ties(fresh) {
		if ref.ID != "" && !slices.Contains(known, ref) {
			return nil, fmt.Errorf("%w: it now has %s %s", ErrChanged, ref.Kind.Noun(), ref.ID)
		}
	}
	return fresh, nil
}

// proveGone is for an object that the service denies, although nothing here has deleted it.
func (p *Plan) proveGone(ctx context.Context, object cloud.Object) error {
	service := p.selection.Region.Service(object.Service())
	landmarks, err := service.Landmarks(ctx)
	if err != nil {
		return err
	}
	switch verdict := presence.Judge(ctx, service, presence.Recorded{Landmarks: landmarks}, func(ctx context.Context) error {
		_, err := inventory.EntryOf(object).Fetch(ctx, p.selection.Region, object)
		return err
	}); verdict.State {
	case presence.Gone:
		return nil
	case presence.Present:
		return fmt.Errorf("%w: the cloud both denies and shows it", ErrChanged)
	default:
		return verdict.Reason
	}
}

// awaitDeletion is for the services that accept a delete long before they release the object's ports and volumes.
func (p *Plan) awaitDeletion(ctx context.Context, object cloud.Object) error {
	timeouts := p.selection.Region.Session.Timeouts
	return timeouts.Retry(ctx, func(err error) time.Duration {
		if cloud.Is(err, cloud.NotReady) {
			return 5 * timeouts.Write()
		}
		return 0
	}, func() error {
		fresh, err := inventory.EntryOf(object).Fetch(ctx, p.selection.Region, object)
		if presence.IsDenial(err) {
			return nil
		} else if err != nil {
			return err
		}
		return cloud.Fail(cloud.NotReady, "it is still there after its delete was accepted", "It is %s.", inventory.Detail(fresh)).Adding("Run this again to go on.")
	})
}
