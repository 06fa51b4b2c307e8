package hold

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/guard/stored"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/peer"
)

// confirmDatabases gives a doubt if a target's service answers from another database than the state's objects
// are in. Such a service passes every probe, takes creates, and answers lookups with other objects.
func (d *decision) confirmDatabases() *doubt {
	for _, t := range d.targets {
		_, err := t.site.confirmed.Get(d.ctx, memo.Only{}, func(ctx context.Context) (memo.Only, error) {
			return memo.Only{}, t.site.confirmDatabase(ctx)
		})
		// A delete in this run may have taken the last object, after seeing it.
		if cloud.Is(err, cloud.NoAnswer) && !t.site.wasSighted() {
			return t.site.doubt(err)
		}
	}
	return nil
}

// confirmDatabase returns nil if the service shows one of the state's objects, proves one gone, or is not meant to have any.
func (s *site) confirmDatabase(ctx context.Context) error {
	if s.wasSighted() {
		return nil
	}
	state, _ := s.run.state() // the summary says if it cannot be read
	own, err := s.database(ctx)
	if err != nil {
		return err
	}
	expected := cloud.Where(state.Instances, func(instance stored.Instance) bool {
		return !instance.Data && slices.ContainsFunc(instance.Objects, s.holds) && s.run.belongsTo(own.project, state, instance)
	})
	if shown, err := s.firstShown(ctx, expected); err != nil {
		return err
	} else if shown.ID != "" {
		s.noteSighting(ctx)
		return nil
	}
	for _, instance := range expected {
		for _, object := range cloud.Where(instance.Objects, s.holds) {
			if t := s.target(object); t.hasAddress() {
				if verdict := t.verify(ctx, instance.Type, t.look); verdict.State == presence.Unverified {
					return verdict.Reason
				}
				return nil
			}
		}
	}
	return nil
}

// belongsTo reports whether a resource is the project's. Where neither the state nor this run's reads tell,
// it is if its provider block is the only one of its provider in the state.
func (r *Run) belongsTo(project string, state stored.State, instance stored.Instance) bool {
	if known := state.Project(instance); known != "" {
		return known == project
	}
	if last, _ := r.lastRead(resourceOf(instance.Type, instance.Objects[0])); last.project != "" {
		return last.project == project
	}
	return !slices.ContainsFunc(state.Instances, func(other stored.Instance) bool {
		return other.Provider != instance.Provider && peer.Provider(other.Type) == peer.Provider(instance.Type)
	})
}
