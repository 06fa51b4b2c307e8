package simulation

import (
	"net/http"
	"slices"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// meddle changes or deletes a managed object by hand, if the cloud allows it.
func (w *world) meddle() {
	s := slots[rapid.IntRange(0, len(slots)-1).Draw(w.t, "meddled with")]
	if stored, ok := w.state[s.name]; ok && s.collection != "" {
		if path := s.collection + "/" + stored.values.Text("id"); rapid.Bool().Draw(w.t, "deleted") {
			w.hand.Try(http.MethodDelete, path, "")
		} else if s.editable == "name" {
			w.hand.Try(http.MethodPut, path, `{"`+Singular(path)+`": {"name": "meddled"}}`)
		}
	}
}

// disturb makes single requests fail at random, and puts an outage somewhere into the next apply.
func (w *world) disturb() {
	status := func(code int) faultproxy.Fault { return faultproxy.Answer(code, "<h1>Error</h1>") }
	general := []faultproxy.Fault{
		faultproxy.Reset, faultproxy.AfterCommit(faultproxy.Reset), faultproxy.AfterCommit(status(500)), faultproxy.AfterCommit(faultproxy.Hang),
		faultproxy.CutShort, status(429), status(503),
	}
	late := []faultproxy.Fault{faultproxy.CommitLate(5*time.Second, faultproxy.Reset), faultproxy.CommitLate(40*time.Second, status(504)), status(504)}
	seed, percent := rapid.Uint64().Draw(w.t, "seed"), rapid.SampledFrom([]int{0, 10, 30}).Draw(w.t, "percent failing")
	// One fault at most hits a request. A reset on top of the 40-second commit would outlast outage_timeout,
	// which the guide to failed writes names as a limit.
	w.proxy.Add(faultproxy.Rule{Pattern: "^POST /(v2|1.0)", Fault: faultproxy.AtRandom(seed, percent, slices.Concat(general, late)...)})
	w.proxy.Add(faultproxy.Rule{Pattern: "^(GET|PUT|DELETE|POST /v3)", Fault: faultproxy.AtRandom(seed+1, percent, general...)})

	outage := rapid.SampledFrom([]faultproxy.Fault{nil, faultproxy.EmptyNeutron, faultproxy.Hang, status(404)}).Draw(w.t, "outage")
	start, length := rapid.IntRange(0, 40).Draw(w.t, "outage start"), rapid.IntRange(1, 200).Draw(w.t, "outage length")
	vanishes := w.viaOVH && rapid.Bool().Draw(w.t, "vanishes")
	w.proxy.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.ByTurn(func(turn int) faultproxy.Fault {
		down := turn > start && turn <= start+length
		if w.fake.SetOutage(GRA, fakecloud.Outage{Unlisted: down && vanishes, Hidden: down && vanishes}); !down || vanishes {
			return nil
		}
		return outage
	})})
}
