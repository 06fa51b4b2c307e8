// Package simulation drives random histories of applies, outside changes and faults through the provider's
// protocol server. Time is simulated, so every wait has its real length and costs nothing.
package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"pgregory.net/rapid"

	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/provider"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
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
