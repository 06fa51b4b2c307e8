package hold

import (
	"cmp"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
)

// plan lets the provider plan. In an unverified service it warns of an update or a create, and refuses the rest.
func (d *decision) plan() (*protocol.Reply, error) {
	reply, err := d.relay()
	switch {
	case err != nil || reply.Failed():
	case d.call.Prior.IsNull():
		return d.planCreate(reply), nil
	case d.call.Planned.IsNull():
		return d.planRemoval(reply, "destroy"), nil
	case reply.Replaces():
		return d.planRemoval(reply, "replace"), nil
	case !reply.Result.RawEquals(d.call.Prior):
		if last, _ := d.lastRead(locate(d.call, d.call.Prior)); last.doubt != nil {
			reply.With(last.doubt.willFail("The update of " + d.label() + " fails with its state intact"))
		}
	}
	return reply, err
}

func (d *decision) lastRead(objects []stored.Object) (_ read, wasRead bool) {
	if len(objects) == 0 {
		return read{}, false
	}
	return d.run.lastRead(resourceOf(d.call.TypeName, objects[0]))
}

func (d *decision) planRemoval(reply *protocol.Reply, verb string) *protocol.Reply {
	objects := locate(d.call, d.call.Prior)
	last, wasRead := d.lastRead(objects)
	doubt := last.doubt
	if !wasRead { // as with -refresh=false
		_, doubt = d.verifyAll(objects)
	}
	if doubt != nil {
		return d.refuseRemoval(verb, doubt)
	}
	return reply
}

// verifyAll gives the objects that may still exist, or a doubt if the service cannot speak for one of them.
func (d *decision) verifyAll(objects []stored.Object) (existing []target, _ *doubt) {
	if doubt := d.aim(objects); doubt != nil {
		return nil, doubt
	}
	for _, t := range d.targets {
		if !t.hasAddress() {
			return d.targets, cmp.Or(d.confirmProject(t), d.confirmDatabases())
		}
		switch verdict := t.verify(d.ctx, d.call.TypeName, t.look); verdict.State {
		case presence.Present:
			existing = append(existing, t)
		case presence.Unverified, presence.Refused:
			return nil, t.site.doubtOf(verdict)
		}
	}
	return existing, nil
}

// confirmProject is for an object without an address: to another project's credentials, it would seem deleted.
func (d *decision) confirmProject(t target) *doubt {
	if last, _ := d.lastRead([]stored.Object{t.Object}); last.project != "" {
		return nil
	}
	state, _ := d.run.state() // the summary says if it cannot be read
	project, err := t.site.Project(d.ctx)
	if err == nil {
		err = presence.SameProject(state.Project(state.Holding(d.call.TypeName, t.Object)), project)
	}
	if err != nil {
		return t.site.doubtOf(presence.Verdict{State: presence.Refused, Reason: cloud.Evidence(err)})
	}
	return nil
}

func (d *decision) planCreate(reply *protocol.Reply) *protocol.Reply {
	doubt := d.aim(locate(d.call, d.call.Config))
	switch {
	case doubt == nil:
		return reply
	case d.call.FollowsPlan() || d.hasTainted():
		return d.refuseRemoval("replace", doubt)
	}
	return reply.With(doubt.willFail("Creating this " + d.call.TypeName + " fails"))
}

// hasTainted reports whether the create may be the replacement of a tainted object, which the call does not show.
func (d *decision) hasTainted() bool {
	state, _ := d.run.state() // the summary says if it cannot be read
	return slices.ContainsFunc(state.Instances, func(instance stored.Instance) bool {
		return instance.Tainted && instance.Type == d.call.TypeName &&
			slices.ContainsFunc(d.targets, func(t target) bool { return slices.ContainsFunc(instance.Objects, t.site.holds) })
	})
}
