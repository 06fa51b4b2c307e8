package hold

import (
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
)

// lookUp reads a data source. During an outage the answer is the one in the state, or an error.
func (d *decision) lookUp() (*protocol.Reply, error) {
	if stored.TypeOf(d.call.TypeName, true).Service == "" {
		return d.relay()
	}
	go d.run.state() //nolint:errcheck // read ahead: every answer is compared with the stored one
	objects := locate(d.call, d.call.Config)
	if len(objects) == 0 { // some tell their region only in their result
		instance, _, _ := d.storedResult()
		objects = instance.Objects
	}
	reply, doubt, err := d.lookUpChecked(objects)
	if doubt == nil {
		return reply, err
	}
	_, result, found := d.storedResult()
	if !found {
		return d.refuse("read "+d.call.TypeName, doubt, "The state holds no result for these arguments, and a guess could destroy "+
			"what is built on it. Plan again once the service is back, or plan the rest with -target (or -exclude, in OpenTofu)."), nil
	}
	if reply, err = d.call.Answer(result); err != nil {
		return nil, err
	}
	return d.hold(resource{typeName: d.call.TypeName, id: d.call.Config.GoString(), data: true}, reply, doubt), nil
}

func (d *decision) lookUpChecked(objects []stored.Object) (*protocol.Reply, *doubt, error) {
	if doubt := d.aim(objects); doubt != nil {
		return nil, doubt, nil
	}
	reply, doubt, err := d.relayWatched(d.probe)
	if doubt != nil || err != nil {
		return nil, doubt, err
	}
	if _, result, found := d.storedResult(); found && !reply.Failed() && result.RawEquals(reply.Result) {
		return reply, nil, nil
	}
	// An outage can fail a lookup or shorten a list, and a misrouted service finds other objects.
	if reply.Failed() || stored.IsPlural(d.call.TypeName) {
		doubt = d.probe(time.Now())
	}
	if doubt == nil {
		doubt = d.confirmDatabases()
	}
	return reply, doubt, nil
}

// storedResult is from the call's own region and project, as far as those are known.
func (d *decision) storedResult() (stored.Instance, cty.Value, bool) {
	state, _ := d.run.state() // the summary says if it cannot be read
	return state.Result(d.call, func(instance stored.Instance) bool {
		if len(d.targets) == 0 {
			return true
		}
		at := d.targets[0].site
		project, err := at.Project(d.ctx)
		return slices.ContainsFunc(instance.Objects, at.holds) && (err != nil || slices.Contains([]string{"", project}, state.Project(instance)))
	})
}
