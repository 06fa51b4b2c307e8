package hold

import (
	"context"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
	"terraform-provider-holdfast/internal/resources"
	"terraform-provider-holdfast/internal/retry"
)

// decision is the work on one call.
type decision struct {
	*Instance
	call *protocol.Call
	// ctx ends at an interrupt. uninterrupted is for the provider, which is told of one and winds down itself.
	ctx, uninterrupted context.Context

	targets []target
	// sites are the targets', and those that the provider consults on the way.
	sites []*site
}

// target is one of the call's objects, with the service that it is in.
type target struct {
	stored.Object
	site *site
}

// target completes an object whose state names no region, as an import's stub does not.
func (s *site) target(object stored.Object) target {
	if object.Known != nil && object.Region == "" {
		entry := resources.Of(object.Ref.Kind)
		values := entry.Values(object.Known)
		values[kind.Region] = field.String(s.Region.Name)
		object.Known = entry.Object(values)
	}
	return target{object, s}
}

func locate(call *protocol.Call, value cty.Value) []stored.Object {
	if value.IsNull() || !value.IsKnown() {
		return nil
	}
	data := call.Operation == protocol.Lookup
	described := stored.TypeOf(call.TypeName, data)
	for _, path := range []string{described.RegionAttribute, described.ProjectAttribute} {
		if name, _, _ := strings.Cut(path, "."); value.Type().HasAttribute(name) && !value.GetAttr(name).IsWhollyKnown() {
			return nil // which must not be taken for the default
		}
	}
	attributes, _ := ctyjson.Marshal(cty.UnknownAsNull(value), call.Block.Type) // it was decoded by that type
	return stored.Locate(call.TypeName, data, attributes)
}

// aim finds the objects' services, and gives a doubt if one of them is down.
func (d *decision) aim(objects []stored.Object) *doubt {
	for _, object := range objects {
		at, err := d.siteOf(d.ctx, object.Project, object.Region, object.Service)
		if cloud.Is(err, cloud.NoAnswer) { // even the default region's name cannot be had
			return &doubt{outage{"(default)", object.Service, cloud.Evidence(err).Cause}, cloud.Evidence(err), false}
		} else if err != nil {
			d.run.note("%s was not guarded: %v", d.call.TypeName, err)
			continue
		}
		d.targets, d.sites = append(d.targets, at.target(object)), append(d.sites, at)
		for _, service := range alsoReads(d.call) {
			d.sites = append(d.sites, d.siteIn(at.session, at.Region, service))
		}
	}
	return d.probe(time.Time{})
}

// probe gives a doubt if a service is down. It takes no good news from before the given time.
func (d *decision) probe(since time.Time) *doubt {
	for _, at := range d.sites {
		if err := at.probe(d.ctx, since); cloud.Is(err, cloud.NoAnswer) {
			return at.doubt(err)
		}
	}
	return nil
}

func (d *decision) relay() (*protocol.Reply, error) { return d.call.Relay(d.uninterrupted) }

// relayWatched is for reads. The official providers wait for ever, so a service that goes silent after its
// probe has the call abandoned.
func (d *decision) relayWatched(recheck func(since time.Time) *doubt) (*protocol.Reply, *doubt, error) {
	if len(d.sites) == 0 {
		reply, err := d.relay()
		return reply, nil, err
	}
	interval := d.sites[0].timeouts().Read() / 3
	ctx, abandon := context.WithCancel(d.uninterrupted)
	defer abandon()
	found := make(chan *doubt, 1)
	go func() {
		for retry.Sleep(ctx, interval) == nil {
			if doubt := recheck(time.Now().Add(-interval)); doubt != nil {
				found <- doubt
				abandon()
			}
		}
	}()
	reply, err := d.call.Relay(ctx)
	if err != nil && len(found) > 0 {
		return nil, <-found, nil
	}
	return reply, nil, err
}
