package hold

import (
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/guard/protocol"
)

const notSent = "The provider was not asked, and the state is intact. Apply again once the service is back."

func (d *decision) create() (*protocol.Reply, error) {
	doubt := d.aim(locate(d.call, d.call.Config))
	if doubt == nil {
		doubt = d.confirmDatabases()
	}
	if doubt == nil {
		return d.relay()
	}
	advice := notSent
	if doubt.evidence.Reason == cloud.ReasonNoLandmark {
		advice = "The service shows none of the objects that the state has in it, so the new one might land in another database. " +
			"If they have all been deleted, take them out with `state rm`."
	}
	return d.refuse("create "+d.call.TypeName, doubt, advice), nil
}

// update asks first, since a provider whose update fails may store the planned values all the same.
func (d *decision) update() (*protocol.Reply, error) {
	objects := locate(d.call, d.call.Prior)
	doubt := d.aim(objects)
	for _, t := range cloud.Where(d.targets, target.hasAddress) {
		if last, _ := d.lastRead(objects); doubt == nil && (last.doubt != nil || !t.site.wasSighted()) {
			if verdict := t.verify(d.ctx, d.call.TypeName, t.look); verdict.State == presence.Unverified {
				doubt = t.site.doubt(verdict.Reason)
			}
		}
	}
	if doubt != nil {
		return d.refuse("update "+d.label(), doubt, notSent), nil
	}
	reply, err := d.relay()
	if err == nil && !reply.Failed() && reply.Result.IsNull() && len(d.targets) > 0 {
		reply.With(protocol.Diagnostic{
			Severity: protocol.Error, Summary: "The provider lost sight of " + d.label() + " during its update",
			Detail: "It stays in the state. Plan again, which shows whether it still exists.",
		})
	}
	return reply, err
}

// delete lets the object leave the state only with proof: the providers take any 404 for success.
func (d *decision) delete() (*protocol.Reply, error) {
	existing, doubt := d.verifyAll(locate(d.call, d.call.Prior))
	if doubt != nil {
		return d.refuse("delete "+d.label(), doubt, notSent+" "+wayOut), nil
	}
	companions := make([]cloud.Ref, len(existing))
	for i, t := range existing {
		t.site.noteDeleting(t.Ref)
		companions[i] = t.companion(d.ctx)
	}
	reply, err := d.relay()
	if err != nil || reply.Failed() {
		return reply, err
	}
	for i, t := range existing {
		if doubt := d.awaitDeletion(t, companions[i]); doubt != nil {
			return d.refuse("delete "+d.label(), doubt, "The provider reported it deleted. Without proof of that, it stays in the state. Apply again."), nil
		}
	}
	return reply, nil
}

// awaitDeletion gives reads the time to catch up.
func (d *decision) awaitDeletion(t target, companion cloud.Ref) *doubt {
	var verdict presence.Verdict
	errShown := cloud.Fail(cloud.NotReady, "it still shows the object", "Something in front of the service may have answered the request with a 404.")
	err := t.site.timeouts().Retry(d.uninterrupted, func(error) time.Duration {
		if d.ctx.Err() != nil {
			return 0
		}
		return max(t.site.timeouts().Read(), t.site.ReadLag())
	}, func() error {
		if verdict = t.verifyDeleted(d.uninterrupted, companion); verdict.State == presence.Present {
			return errShown
		}
		return nil
	})
	switch {
	case err != nil:
		return t.site.doubt(err)
	case verdict.State != presence.Gone:
		return t.site.doubtOf(verdict)
	}
	return nil
}
