package hold

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
)

func (d *decision) read() (*protocol.Reply, error) {
	objects := locate(d.call, d.call.Prior)
	if len(objects) == 0 {
		return d.relay()
	}
	this := resourceOf(d.call.TypeName, objects[0])
	reply, doubt, err := d.readChecked(objects, d.isImported(this))
	switch {
	case doubt != nil && d.isImported(this):
		return d.refuseImport(doubt), nil
	case doubt != nil:
		d.run.noteRead(this, read{doubt: doubt})
		return d.hold(this, d.call.Unchanged(), doubt), nil
	case err == nil && !reply.Failed() && len(d.targets) > 0:
		d.noteRead(this, reply)
	}
	return reply, err
}

func (d *decision) readChecked(objects []stored.Object, imported bool) (*protocol.Reply, *doubt, error) {
	if doubt := d.aim(objects); doubt != nil {
		return nil, doubt, nil
	}
	reply, doubt, err := d.relayWatched(d.recheck)
	switch {
	case doubt != nil || err != nil:
	case reply.Failed():
		doubt = d.recheck(time.Now())
	case imported && reply.Result.IsNull(): // no state is at stake, but the message should name an outage
		doubt = d.probe(time.Now())
	case !imported:
		doubt = cmp.Or(d.proveMissing(reply.Result), d.checkImage(reply.Result))
	}
	return reply, doubt, err
}

// recheck gives a doubt if an outage explains why the provider fails or is silent.
func (d *decision) recheck(since time.Time) *doubt {
	if doubt := d.probe(since); doubt != nil {
		return doubt
	}
	for _, t := range cloud.Where(d.targets, target.hasAddress) {
		if verdict := t.verify(d.ctx, d.call.TypeName, t.look); verdict.State == presence.Unverified {
			return t.site.doubt(verdict.Reason)
		}
	}
	return nil
}

var errShownToUs = cloud.Fail(cloud.NoAnswer, "the provider reports gone what the service shows", "Asked for it by its ID, the service has it.")

// proveMissing needs proof for each object that the provider's answer lacks. That can be one of several: an
// OVHcloud network merely loses a region from its list.
func (d *decision) proveMissing(result cty.Value) *doubt {
	if !result.IsNull() && stored.TypeOf(d.call.TypeName, false).Split == nil {
		return nil
	}
	left := locate(d.call, result)
	for _, t := range d.targets {
		if slices.ContainsFunc(left, func(object stored.Object) bool { return cloud.SameRegion(object.Region, t.Region) }) {
			continue
		}
		look := t.look
		if !t.hasAddress() {
			look = d.askProvider
		}
		switch verdict := t.verify(d.ctx, d.call.TypeName, look); verdict.State {
		case presence.Gone:
		case presence.Present:
			return t.site.doubt(errShownToUs)
		default:
			return t.site.doubtOf(verdict)
		}
	}
	return nil
}

// askProvider is the look at an object that the guard has no address for.
func (d *decision) askProvider(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, d.sites[0].timeouts().Read())
	defer cancel()
	reply, err := d.call.Relay(ctx)
	switch {
	case err != nil || reply.Failed():
		return cloud.Fail(cloud.NotReady, "the provider's answers differ", "It reported the object gone, and failed when asked again.")
	case reply.Result.IsNull():
		return errDenied
	}
	return nil
}

func (d *decision) noteRead(this resource, reply *protocol.Reply) {
	first := d.targets[0]
	project, _ := first.site.Project(d.ctx) // without one, the read tells nothing of the project
	d.run.noteRead(this, read{project: project})
	if !reply.Result.IsNull() && len(d.targets) == 1 && cloud.IsUUID(first.Ref.ID) && !d.isImported(this) {
		first.site.noteSighting(d.ctx)
	}
}
