package hold

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/signin"
	"terraform-provider-holdfast/internal/guard/stored"
)

// Instance guards one provider block through one plan or one apply. It signs in for itself, so that an apply
// trusts nothing that the plan saw before the user said yes.
type Instance struct {
	run          *Run
	providerType string
	// stopped ends the guard's waits at the user's first interrupt.
	stopped context.Context
	stop    context.CancelFunc
	account atomic.Pointer[signin.Account]
	pending atomic.Bool

	mu    sync.Mutex
	sites map[*view.Service]*site
	// imported are the stubs that an import has made. Held, one would go into the state half empty.
	imported map[resource]bool
}

// NewInstance is for a provider of a type such as "openstack".
func (r *Run) NewInstance(providerType string) *Instance {
	i := &Instance{run: r, providerType: providerType, sites: map[*view.Service]*site{}, imported: map[resource]bool{}}
	i.stopped, i.stop = context.WithCancel(context.Background())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.instances = append(r.instances, i)
	return i
}

// Decide answers a call, with or without the provider.
func (i *Instance) Decide(ctx context.Context, call *protocol.Call) (*protocol.Reply, error) {
	switch {
	case call.Operation == protocol.Configure:
		return i.configure(ctx, call)
	case call.Operation == protocol.Stop:
		i.stop()
		return call.Relay(ctx)
	case i.pending.Load():
		return relayUnconfigured(ctx, call)
	case i.account.Load() == nil:
		return call.Relay(ctx)
	}
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(i.stopped, cancel)()
	d := &decision{Instance: i, call: call, ctx: waiting, uninterrupted: ctx}
	switch {
	case call.Operation == protocol.Lookup:
		return d.lookUp()
	case call.Operation == protocol.Apply && call.Prior.IsNull():
		return d.create()
	case i.providerType == stored.Holdfast: // which holds its resources itself
		return d.noted(d.relayToHoldfast())
	case call.Operation == protocol.Read:
		return d.noted(d.read())
	case call.Operation == protocol.Plan:
		return d.plan()
	case call.Operation == protocol.Import:
		return d.importStubs()
	case call.Planned.IsNull():
		return d.delete()
	}
	return d.update()
}

func (i *Instance) configure(ctx context.Context, call *protocol.Call) (*protocol.Reply, error) {
	reply, err := call.Relay(ctx)
	if err != nil || reply.Failed() {
		return reply, err
	}
	account, err := signin.New(i.run.holdfast, i.providerType, call.Config)
	switch {
	case errors.Is(err, signin.ErrPending):
		i.pending.Store(i.providerType != stored.Holdfast)
	case errors.Is(err, signin.ErrSetting):
		reply.With(protocol.Diagnostic{Severity: protocol.Error, Summary: "A setting of holdfast guard is wrong", Detail: err.Error()})
	case err != nil:
		reply.With(protocol.Diagnostic{
			Severity: protocol.Warning, Summary: fmt.Sprintf("The %s provider runs unguarded", i.providerType),
			Detail: fmt.Sprintf("holdfast guard cannot sign in as this provider block does: %v", err),
		})
	default:
		i.account.Store(account)
	}
	return reply, nil
}

// relayUnconfigured is for a provider block that is not known yet, with which nothing can be proved gone.
func relayUnconfigured(ctx context.Context, call *protocol.Call) (*protocol.Reply, error) {
	reply, err := call.Relay(ctx)
	if err != nil || call.Operation != protocol.Read || reply.Failed() || !reply.Result.IsNull() || len(locate(call, call.Prior)) == 0 {
		return reply, err
	}
	return call.Unchanged().With(protocol.Diagnostic{
		Severity: protocol.Warning, Summary: "An object is unverified: " + signin.ErrPending.Error(),
		Detail: "The provider reports it gone, but may have signed in elsewhere meanwhile. It stays in the state as it is.",
	}), nil
}
