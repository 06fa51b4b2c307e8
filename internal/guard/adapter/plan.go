package adapter

import (
	"cmp"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/hold"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/guard/protocol"
)

// plan lets the provider plan. In an unverified service it refuses a replacement, and warns of any other change.
func (d *decision) plan() (*protocol.Reply, error) {
	reply, err := d.relay()
	if err == nil && !reply.Failed() && !d.call.Prior.IsNull() && !d.call.Planned.IsNull() {
		reply, err = d.withoutDrift(reply)
	}
	if err != nil || reply.Failed() {
		return reply, err
	}
	d.withRecord(reply)
	if !d.call.Prior.IsNull() && d.run.Findings.of(d.object.identity()).Outcome != Present {
		shelved, err := d.call.Shelve()
		if err != nil {
			return nil, err
		}
		d.inDoubt.Store(d.planKey(), shelved)
	}
	switch {
	case d.call.Prior.IsNull():
		d.planCreate(reply)
	case d.call.Planned.IsNull():
		if why := d.whyHeld(); why != nil {
			d.tell(reply, why, d.policy().PlannedDestroy(why.place, d.object.label(), why.reason))
		}
	case len(reply.ReplacedFor()) > 0:
		d.planReplacement(reply, d.object, cmp.Or(d.whyHeld(), d.heldAmongTargets()))
	case !reply.Result.RawEquals(d.call.Prior):
		if why := d.run.Findings.of(d.object.identity()).why; isOutage(why) {
			reply.With(diagnostic(d.policy().PlannedUpdate(why.place, d.object.label())))
		}
	}
	return reply, nil
}

// tell adds the message, or an error if the credentials are at fault.
func (d *decision) tell(reply *protocol.Reply, why *unverified, message hold.Message) {
	if why.refused {
		message = hold.Message{Error: true, Summary: "Cannot plan " + d.object.label() + ": " + why.reason.Cause, Detail: why.reason.Detail}
	}
	reply.With(diagnostic(message))
}

// isOutage is false for an object that is only unreadable. Its service is well, so it can be changed.
func isOutage(why *unverified) bool { return why != nil && why.reason.Reason != cloud.ReasonUnreadable }

// whyHeld reads the object now if this run has not, as with -refresh=false.
func (d *decision) whyHeld() *unverified {
	finding := d.run.Findings.of(d.object.identity())
	if finding.Outcome == Unread {
		reading := *d
		reading.call, reading.theirs = d.call.AsRead(), d.theirs.AsRead()
		_, found, err := reading.readChecked()
		if finding.why = found.why; err != nil {
			finding.why = d.unverifiedBy(nil, err)
		}
	}
	if !isOutage(finding.why) {
		return nil
	}
	return finding.why
}

// heldAmongTargets is for a replacement whose successor needs an object in another service, such as its network.
func (d *decision) heldAmongTargets() *unverified {
	for _, id := range describeValue(d.call.TypeName, false, d.call.Config).uuids() {
		if why := d.run.Findings.heldID(id); isOutage(why) {
			return why
		}
	}
	return nil
}

func (d *decision) planReplacement(reply *protocol.Reply, replaced object, why *unverified) {
	if why != nil {
		d.tell(reply, why, d.policy().PlannedReplacement(why.place, replaced.label(), why.reason))
	}
}

func (d *decision) planCreate(reply *protocol.Reply) {
	why := firstUnverified(d.services, func(service *view.Service) *unverified { return d.unlessAnswered(service, service.Serving(d.ctx)) })
	if len(d.call.Private()) > 0 { // the second half of a replacement
		d.planReplacement(reply, d.object, cmp.Or(why, d.whyPredecessorIsHeld(), d.heldAmongTargets()))
	} else if tainted, held := d.taintedAlike(why); held != nil {
		d.planReplacement(reply, tainted, held)
	} else if why != nil {
		reply.With(diagnostic(d.policy().PlannedCreate(why.place, d.call.TypeName, why.reason)))
	}
}

// planKey is what the two halves of a replacement have in common.
func (d *decision) planKey() [2]string {
	if d.record.Key != "" {
		return [2]string{d.call.TypeName, d.record.Key}
	}
	return [2]string{d.call.TypeName, string(describeValue(d.call.TypeName, false, d.call.Config).text)}
}

// whyPredecessorIsHeld is for -replace and replace_triggered_by, whose first half looks like any other plan.
func (d *decision) whyPredecessorIsHeld() *unverified {
	stored, doubted := d.inDoubt.Load(d.planKey())
	if !doubted {
		return nil
	}
	call, err := stored.(protocol.Shelved)()
	if err != nil {
		return d.unverifiedBy(nil, err)
	}
	first, err := d.newDecision(d.ctx, d.uninterrupted, call)
	if err != nil {
		return d.unverifiedBy(nil, err)
	}
	return first.whyHeld()
}

// taintedAlike is an unverified object that the create may be the replacement of, which the call does not show.
func (d *decision) taintedAlike(outage *unverified) (object, *unverified) {
	for _, entry := range d.run.state().tainted {
		if entry.typeName != d.call.TypeName || !slices.Equal(d.account.servicesOf(d.ctx, entry.object), d.services) {
			continue
		}
		if why := cmp.Or(d.run.Findings.of(entry.identity()).why, outage, d.heldAmongTargets()); isOutage(why) {
			return entry.object, why
		}
	}
	return object{}, nil
}
