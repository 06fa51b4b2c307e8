// Package simulation drives random histories of applies, outside changes and faults through the provider's
// protocol server. Time is simulated, so every wait has its real length and costs nothing.
package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"pgregory.net/rapid"

	"terraform-provider-holdfast/internal/fakecloud"
	"terraform-provider-holdfast/internal/faultproxy"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/provider"
	. "terraform-provider-holdfast/internal/testbed"
)

func TestMain(m *testing.M) {
	// The command line overrides these.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "60"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestHistoriesOnNeutron(t *testing.T) { simulate(t, false) }

func TestHistoriesOnOVH(t *testing.T) { simulate(t, true) }

func simulate(t *testing.T, viaOVH bool) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			defer time.Sleep(time.Hour) // for the requests that are still under way
			w := newWorld(t, viaOVH)
			for range rapid.IntRange(1, 5).Draw(t, "applies") {
				w.configure()
				w.meddle()
				w.disturb()
				_ = w.apply() // may fail; what it leaves behind is the point
				w.proxy.Heal()
				w.fake.SetOutage(GRA, fakecloud.Outage{})
				time.Sleep(rapid.SampledFrom([]time.Duration{0, 20 * time.Second, 5 * time.Minute}).Draw(t, "pause"))
			}
			time.Sleep(5 * time.Minute)
			Must(t, w.apply())
			w.checkConverged()
		})
	})
}

type world struct {
	driver
	t       *rapid.T
	fake    *fakecloud.Cloud
	proxy   *faultproxy.Proxy
	hand    Hand
	viaOVH  bool
	state   map[string]instance
	wanted  map[string]bool
	edition int
	// foreign are look-alikes in the same project, by path.
	foreign map[string]Object
}

func newWorld(t *rapid.T, viaOVH bool) *world {
	fake := fakecloud.New(fakecloud.Options{Regions: []string{GRA}, OVH: viaOVH})
	upstream, account := faultproxy.Fronting(fake, []string{GRA}), Account{User: "demo", ProjectID: fake.ProjectID("demo")}
	w := &world{
		t: t, fake: fake, proxy: faultproxy.InMemory(upstream), viaOVH: viaOVH, state: map[string]instance{}, foreign: map[string]Object{},
		hand: NewHand(t, upstream.Keystone, upstream.Neutron[GRA], account),
	}
	environ := append((&Cloud{Proxy: w.proxy, Account: account, ViaOVH: viaOVH}).Environ(), "HOLDFAST_OUTAGE_TIMEOUT=15s")
	w.server = providerserver.NewProtocol6(&provider.Provider{Environ: environ, Network: w.proxy})()
	var err error
	w.schemas, err = w.server.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	Must(t, err)
	for collection, attributes := range map[string]string{
		"networks": `"name": "edition-0"`, "routers": `"name": "edition-0"`, "floatingips": `"floating_network_id": "` + w.hand.External() + `"`,
	} {
		object := w.hand.Create(collection, attributes)
		w.foreign[collection+"/"+object.ID()] = object
	}
	return w
}

func (w *world) configure() {
	w.wanted, w.edition = map[string]bool{}, rapid.IntRange(0, 1).Draw(w.t, "edition")
	for _, s := range slots {
		possible := (!s.neutronOnly || !w.viaOVH) && !slices.ContainsFunc(s.needs(), func(other string) bool { return !w.wanted[other] })
		w.wanted[s.name] = possible && rapid.IntRange(0, 6).Draw(w.t, s.name) < 6
	}
}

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
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(w.t, "seed"), 0)) //nolint:gosec // seeded on purpose
	percent := rapid.SampledFrom([]int{0, 10, 30}).Draw(w.t, "percent failing")
	// One fault at most hits a request. A reset on top of the 40-second commit would outlast outage_timeout,
	// which the guide to failed writes names as a limit.
	for pattern, faults := range map[string][]faultproxy.Fault{"^POST /(v2|1.0)": slices.Concat(general, late), "^(GET|PUT|DELETE|POST /v3)": general} {
		w.proxy.Add(faultproxy.Rule{Pattern: pattern, Fault: faultproxy.Sometimes(func() faultproxy.Fault {
			mu.Lock()
			defer mu.Unlock()
			if random.IntN(100) >= percent {
				return nil
			}
			return faults[random.IntN(len(faults))]
		})})
	}

	outage := rapid.SampledFrom([]faultproxy.Fault{nil, faultproxy.EmptyNeutron, faultproxy.Hang, status(404)}).Draw(w.t, "outage")
	start, length := rapid.IntRange(0, 40).Draw(w.t, "outage start"), rapid.IntRange(1, 200).Draw(w.t, "outage length")
	vanishes := w.viaOVH && rapid.Bool().Draw(w.t, "vanishes")
	requests := 0
	w.proxy.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Sometimes(func() faultproxy.Fault {
		mu.Lock()
		defer mu.Unlock()
		requests++
		down := requests > start && requests <= start+length
		if w.fake.SetOutage(GRA, fakecloud.Outage{Unlisted: down && vanishes, Hidden: down && vanishes}); !down || vanishes {
			return nil
		}
		return outage
	})})
}

// forget takes a slot out of the state, which is right only if its object does not exist.
func (w *world) forget(s slot) {
	if id := w.state[s.name].values.Text("id"); s.collection != "" && !strings.HasPrefix(id, "pending") {
		status, _ := w.hand.Try(http.MethodGet, s.collection+"/"+id, "")
		Equal(w.t, "status of the "+s.name+" that left the state", status, http.StatusNotFound)
	}
	delete(w.state, s.name)
}

// refresh reports whether everything was verified.
func (w *world) refresh() (verified bool, _ error) {
	verified = true
	for _, s := range slots {
		if stored, ok := w.state[s.name]; ok {
			fresh, held, err := w.read(s.typeName(), stored)
			if verified = verified && !held; err != nil {
				return false, err
			} else if fresh.values == nil {
				w.forget(s)
			} else {
				w.state[s.name] = fresh
			}
		}
	}
	return verified, nil
}

// apply does what the CLIs do, one resource at a time: refresh, plan, destroy, then create and update.
func (w *world) apply() error {
	Must(w.t, w.restart())
	if _, err := w.refresh(); err != nil {
		return err
	}
	var doomed []slot
	going := map[string]bool{}
	for _, s := range slots {
		stored, present := w.state[s.name]
		going[s.name] = !present || !w.wanted[s.name] || stored.tainted || slices.ContainsFunc(s.needs(), func(other string) bool { return going[other] })
		if present && going[s.name] {
			if _, _, err := w.plan(s.typeName(), stored, nil); err != nil {
				return err
			}
			doomed = append(doomed, s)
		}
	}
	Must(w.t, w.restart())
	for _, s := range slices.Backward(doomed) {
		stored := w.state[s.name]
		if stored.tainted { // whose private state the CLIs drop
			stored.private = nil
		}
		if _, err := w.driver.apply(s.typeName(), stored, instance{private: stored.private}, nil); err != nil {
			return err
		}
		w.forget(s)
	}
	var failures error
	for _, s := range slots {
		if w.wanted[s.name] && !slices.ContainsFunc(s.needs(), func(other string) bool { return w.state[other].values == nil || w.state[other].tainted }) {
			failures = errors.Join(failures, w.converge(s))
		}
	}
	return failures
}

func (w *world) converge(s slot) error {
	prior, config := w.state[s.name], s.config(w.state, w.edition)
	planned, replace, err := w.plan(s.typeName(), prior, config)
	if err != nil || maps.EqualFunc(planned.values, prior.values, field.Equal) {
		return err
	}
	if replace { // its parent was re-created by an apply that then failed
		prior.tainted = true
		w.state[s.name] = prior
		return w.apply()
	}
	applied, err := w.driver.apply(s.typeName(), prior, planned, config)
	if applied.values != nil {
		w.state[s.name] = applied
	}
	return err
}

func (w *world) checkConverged() {
	Must(w.t, w.restart())
	verified, err := w.refresh()
	Must(w.t, err)
	Equal(w.t, "whether all is verified", verified, true)
	census := map[string]int{}
	for path, before := range w.foreign {
		census[strings.Split(path, "/")[0]]++
		Equal(w.t, "foreign "+path, w.hand.Get(path), before)
	}
	ids := map[string]bool{}
	for _, s := range slots {
		stored, present := w.state[s.name]
		if Equal(w.t, "whether the state has the "+s.name, present, w.wanted[s.name]); !present {
			continue
		}
		planned, _, err := w.plan(s.typeName(), stored, s.config(w.state, w.edition))
		Must(w.t, err)
		Equal(w.t, "whether the plan for the "+s.name+" is clean", maps.EqualFunc(planned.values, stored.values, field.Equal), true)
		if path := s.collection + "/" + stored.values.Text("id"); s.collection != "" {
			Equal(w.t, fmt.Sprint("whether ", path, " is someone else's"), ids[path] || w.foreign[path] != nil, false)
			ids[path] = true
			census[s.collection]++
		}
	}
	if w.wanted["group"] {
		census["security-group-rules"] += 2 // its default rules
	}
	Equal(w.t, "objects", w.hand.Census(), census)
}
