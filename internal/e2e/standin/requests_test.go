package standin

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/faultproxy"
	. "terraform-provider-holdfast/internal/testbed"
	"terraform-provider-holdfast/internal/workload"
)

func atMost(t *testing.T, what string, requests []faultproxy.Request, limit int) {
	t.Helper()
	if len(requests) > limit {
		t.Fatalf("%s took %d requests, and may take %d: %.1500s", what, len(requests), limit, fmt.Sprint(requests))
	}
}

func TestRequestsFor200Resources(t *testing.T) {
	c := newNeutron(t)
	c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	w := c.Workspace(workload.Pairs(workload.Holdfast, 100)).With("HOLDFAST_OUTAGE_TIMEOUT=15s")
	w.Apply().OK()
	atMost(t, "apply", c.Drain(), 330)
	w.Plan().Clean()
	atMost(t, "plan", c.Drain(), 12)

	var blocks strings.Builder
	for address, id := range w.IDs() {
		fmt.Fprintf(&blocks, "import {\n to = %s\n id = %q\n}\n", address, id)
	}
	c.Workspace(w.Read("main.tf") + blocks.String()).With(w.Env...).Plan().Only("import")
	atMost(t, "import", c.Drain(), 20)

	// A list proves presence only: the one object that it lacks is asked for by itself.
	missing := w.IDs()["holdfast_network.n[7]"]
	c.Add(faultproxy.Rule{Pattern: `GET /v2.0/networks\?`, Fault: faultproxy.Rewrite(func(body []byte) []byte {
		return []byte(strings.ReplaceAll(string(body), missing, "00000000-0000-0000-0000-000000000000"))
	})})
	w.Plan().Clean()
	Equal(t, "reads of the unlisted network", len(Sent(c.Drain(), http.MethodGet, missing)), 1)

	// Only the reads that were under way wait for a region that hangs.
	c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Hang})
	w.With("HOLDFAST_OUTAGE_TIMEOUT=8s").Plan().OK().Warns("does not answer in time")
	atMost(t, "plan in an outage", c.Drain(), 12)

	c.Heal()
	c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	w.Destroy().OK()
	atMost(t, "destroy", c.Drain(), 220)
}

func TestRequestsFor2000Resources(t *testing.T) {
	c := newNeutron(t)
	hand := c.Hand(GRA)
	w := c.Workspace(workload.Mixed(workload.Holdfast, 2000)).With("HOLDFAST_OUTAGE_TIMEOUT=60s")
	w.Apply().OK()
	Equal(t, "objects in the state", len(w.IDs()), 2000)
	c.Drain()
	c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	w.Plan().Clean()
	atMost(t, "plan", c.Drain(), 30)

	one := c.Workspace(`resource "holdfast_network" "n" {}`)
	one.Import("holdfast_network.n", hand.Own("networks")[0].ID()).OK()
	c.Drain()
	one.Plan().Clean()
	requests := c.Drain()
	atMost(t, "plan of one resource", requests, 3)
	Equal(t, "lists", Sent(requests, http.MethodGet, "limit="), nil)
}

func TestDataSourcesShareAListAndSeeOurWrites(t *testing.T) {
	c := newNeutron(t)
	hand := c.Hand(GRA)
	for i := range 50 {
		hand.Create("networks", `"name": "n%d"`, i)
	}
	c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	w := c.Workspace(`data "holdfast_network" "n" {
	  count  = 50
	  filter = { name = "n${count.index}" }
	  # order
	}`)
	w.Plan().Clean()
	atMost(t, "50 data sources", c.Drain(), 10)

	w.Write("writes.tf", `resource "holdfast_router" "first" {}
		resource "holdfast_subnet" "s" {
		  network_id = data.holdfast_network.n[49].id
		  cidr       = "10.0.0.0/24"
		}
		data "holdfast_network" "after" {
		  filter     = { name = "n49" }
		  depends_on = [holdfast_subnet.s, data.holdfast_network.n]
		}
		output "subnet" { value = data.holdfast_network.after.subnet_ids[0] }`)
	w.Edit("# order", "depends_on = [holdfast_router.first]").Apply().OK()
	Equal(t, "the subnet", w.Output("subnet"), w.IDs()["holdfast_subnet.s"])
}
