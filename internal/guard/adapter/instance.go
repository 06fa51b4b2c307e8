package adapter

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/hold"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/peer"
)

// Instance guards one provider block through one plan or one apply. It has its own view of the cloud, so that an
// apply trusts nothing that the plan saw before the user said yes.
type Instance struct {
	run          *Run
	providerType string
	// stopped ends the guard's waits at the user's first interrupt.
	stopped context.Context
	stop    context.CancelFunc
	account atomic.Pointer[account]
	// obstacle is why there is no account. It is nil until the block is configured.
	obstacle  atomic.Pointer[error]
	signingIn memo.Table[memo.Only, struct{}]

	expectations memo.Table[*view.Service, hold.Expected]
	// withoutLandmarks has each *view.Service that has given none to record.
	withoutLandmarks sync.Map
	// readers has a *semaphore.Weighted for each region, which a read holds alone to learn which requests are its own.
	readers sync.Map
	// imported has the identity of each stub that an import has made. Held, one would go into the state half empty.
	imported sync.Map
	// inDoubt has the protocol.Shelved call of each plan for an object that no read has verified.
	inDoubt sync.Map
	// creating has a channel for each create that the provider is working on, which is closed when it ends.
	creating sync.Map
}

// NewInstance is for a provider of a type such as "openstack".
func (r *Run) NewInstance(providerType string) *Instance {
	i := &Instance{run: r, providerType: providerType}
	i.stopped, i.stop = context.WithCancel(context.Background())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.instances = append(r.instances, i)
	return i
}

var errNotConfigured = errors.New("the CLI has not configured it on this connection")

// Decide answers a call, with or without the provider.
func (i *Instance) Decide(ctx context.Context, call *protocol.Call) (*protocol.Reply, error) {
	switch call.Operation {
	case protocol.Configure:
		return i.configure(ctx, call)
	case protocol.Stop:
		i.stop()
		return call.Relay(ctx)
	}
	i.signIn(ctx, call)
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(i.stopped, cancel)()
	d, err := i.newDecision(waiting, ctx, call)
	if err != nil {
		return call.NewReply().With(failure("Cannot guard "+call.TypeName, err.Error())), nil
	}
	obstacle := errNotConfigured
	if configured := i.obstacle.Load(); configured != nil {
		obstacle = *configured
	}
	switch {
	case obstacle == nil:
		return d.decide()
	case errors.Is(obstacle, errNotConfigured):
	case i.providerType == Holdfast:
		return d.relayToHoldfast()
	case errors.Is(obstacle, peer.ErrPending):
		return d.decideWhilePending()
	}
	return call.NewReply().With(failure(fmt.Sprintf("Cannot guard the %s provider", i.providerType), fmt.Sprintf(
		"%v.\n\nNothing was asked of it. Change the provider block, or run the CLI without the guard, which protects nothing.", obstacle))), nil
}

func (d *decision) decide() (*protocol.Reply, error) {
	switch call := d.call; {
	case call.Operation == protocol.Lookup:
		return d.lookUp()
	case call.Operation == protocol.Apply && call.Prior.IsNull():
		return d.create()
	case d.providerType == Holdfast: // which holds its resources itself
		return d.relayToHoldfast()
	case call.Operation == protocol.Read:
		return d.read()
	case call.Operation == protocol.Plan:
		return d.plan()
	case call.Operation == protocol.Import:
		return d.importStubs()
	case call.Planned.IsNull():
		return d.delete()
	}
	return d.update()
}

// decideWhilePending is for a provider block that is not known yet. The provider may have signed in anywhere
// meanwhile, so nothing that it has lost is believed.
func (d *decision) decideWhilePending() (*protocol.Reply, error) {
	reply, err := d.relay()
	why := &unverified{place: d.place(nil), reason: cloud.Fail(cloud.NoAnswer, peer.ErrPending.Error(), "Apply what it depends on first, with -target.")}
	switch {
	case err != nil:
		return nil, err
	case d.call.Operation == protocol.Read && (reply.Failed() || loses(d.call.Prior, reply.Result)):
		return d.hold(d.call.Unchanged(), d.object, why), nil
	case d.call.Operation == protocol.Lookup:
		if earlier := d.storedResults(); len(earlier) > 0 && !hasResult(earlier, reply) {
			return d.holdLookup(earlier, why)
		}
	}
	return d.withRecord(reply), nil
}
