package hold

import (
	"regexp"
	"time"

	"terraform-provider-holdfast/internal/guard/protocol"
)

// holdfastWarning is all that the protocol carries of what Holdfast holds.
var holdfastWarning = regexp.MustCompile(`^Region (.+?) is unverified: (.+)`)

// relayToHoldfast only counts for the summary, and lets the other providers' probes run beside a slow read.
func (d *decision) relayToHoldfast() (*protocol.Reply, error) {
	if d.call.Operation != protocol.Read {
		return d.relay()
	}
	objects := locate(d.call, d.call.Prior)
	session, err := d.account.Load().Session("", "")
	if err != nil || len(objects) == 0 {
		return d.relay()
	}
	slow := time.AfterFunc(session.Session.Timeouts.Settle(), func() { d.run.probeAhead(d.ctx, objects[0].Region) })
	defer slow.Stop()
	reply, err := d.relay()
	if err != nil {
		return nil, err
	}
	for _, diagnostic := range reply.Diagnostics() {
		if match := holdfastWarning.FindStringSubmatch(diagnostic.Summary); match != nil {
			d.run.noteHeld(outage{match[1], objects[0].Service, match[2]}, resourceOf(d.call.TypeName, objects[0]))
		}
	}
	return reply, nil
}
