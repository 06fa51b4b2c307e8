package hold

import (
	"sync"

	"terraform-provider-holdfast/internal/guard/protocol"
	"terraform-provider-holdfast/internal/guard/stored"
)

// Outcome is what the read of a resource showed. Of two reads of one object, the later one here counts.
type Outcome int

const (
	// Unread is the zero value: no read of it was guarded.
	Unread Outcome = iota
	// Present is an object that its provider read.
	Present
	// Warned is a read with another warning than an outage's, such as that a pinned object was deleted.
	Warned
	// Gone is an object that was proved deleted.
	Gone
	// Held is an object that could not be verified.
	Held
	// Failed is a read that gave another error.
	Failed
)

// Finding is an outcome, with the words of its warning or error.
type Finding struct {
	Outcome       Outcome
	Cause, Detail string
}

// Findings has the outcome of each read in a run. It only watches: the guard and the engine have decided.
type Findings struct {
	mu    sync.Mutex
	found map[resource]Finding
}

// NewFindings has none yet.
func NewFindings() *Findings { return &Findings{found: map[resource]Finding{}} }

// Of is the finding for a resource, given by the first of its objects.
func (f *Findings) Of(typeName string, object stored.Object) Finding {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.found[resourceOf(typeName, object)]
}

// noted passes a reply on, and notes it if it is a read's.
func (d *decision) noted(reply *protocol.Reply, err error) (*protocol.Reply, error) {
	f := d.run.Findings
	// Without a target, the official provider's word went unchecked.
	if f == nil || err != nil || d.call.Operation != protocol.Read || d.providerType != stored.Holdfast && len(d.targets) == 0 {
		return reply, err
	}
	if objects := locate(d.call, d.call.Prior); len(objects) > 0 {
		f.mu.Lock()
		defer f.mu.Unlock()
		if this, finding := resourceOf(d.call.TypeName, objects[0]), findingIn(reply); finding.Outcome > f.found[this].Outcome {
			f.found[this] = finding
		}
	}
	return reply, nil
}

func findingIn(reply *protocol.Reply) Finding {
	worst := Finding{Outcome: Present}
	if !reply.Failed() && reply.Result.IsNull() {
		worst.Outcome = Gone
	}
	for _, diagnostic := range reply.Diagnostics() {
		finding := Finding{Warned, diagnostic.Summary, diagnostic.Detail}
		if outage := holdfastWarning.FindStringSubmatch(diagnostic.Summary); outage != nil {
			finding.Outcome, finding.Cause = Held, outage[2]
		} else if diagnostic.Severity == protocol.Error {
			finding.Outcome = Failed
		}
		if finding.Outcome > worst.Outcome {
			worst = finding
		}
	}
	return worst
}
