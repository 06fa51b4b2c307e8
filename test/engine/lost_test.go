package engine

import (
	"net/http"
	"sync"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const creates = `POST /v2.0/|PUT .*/add_`

func TestLostRepliesLeaveExactlyOneObject(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		lose := faultproxy.AfterCommit(faultproxy.Reset)
		c.Add(faultproxy.Rule{Pattern: creates, Fault: lose})
		c.Add(faultproxy.Rule{Pattern: "PUT /v2.0/floatingips/", Times: 3, Fault: lose})
		w := c.Workspace(In(NeutronSite, SBG))
		w.Converge().Quiet()
		hand := c.Hand(SBG)
		Equal(t, "objects", hand.Census(), NeutronCensus)
		Equal(t, "description", hand.Get("floatingips/"+w.IDs()["holdfast_floating_ip.SBG7"]).Text("description"), "site")

		c.Heal()
		c.Add(faultproxy.Rule{Pattern: "DELETE|PUT .*/remove_", Fault: everyOther(lose)})
		w.Destroy().OK()
		Equal(t, "objects left", hand.Census(), nil)
	})
}

func TestTwoStatesNeverTakeEachOthersObjects(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(SBG)
		network := hand.Create("networks", "").ID()
		c.Add(faultproxy.Rule{Pattern: creates, Fault: faultproxy.AfterCommit(faultproxy.Reset)})
		const config = `
			provider "holdfast" { region = "SBG7" }
			resource "holdfast_network" "n" { name = "same" }
			resource "holdfast_floating_ip" "f" { count = 10 }
			resource "holdfast_port" "p" {
			  count      = 10
			  network_id = %q
			}`
		states, results := []*inprocess.Workspace{c.Workspace(config, network), c.Workspace(config, network)}, make([]*Result, 2)
		var both sync.WaitGroup
		for i, w := range states {
			both.Go(func() { results[i] = w.Apply() })
		}
		both.Wait()
		distinct := map[string]bool{}
		for i, w := range states {
			results[i].OK()
			for _, id := range w.IDs() {
				distinct[id] = true
			}
		}
		Equal(t, "objects in the states", len(distinct), 42)
		Equal(t, "objects", hand.Census(), map[string]int{"networks": 3, "floatingips": 20, "ports": 20})
	})
}

func TestOneRequestInFiveFails(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Add(faultproxy.Rule{Fault: faultproxy.AtRandom(1, 20,
			faultproxy.Reset, faultproxy.AfterCommit(faultproxy.Reset), unavailable,
			faultproxy.Answer(http.StatusTooManyRequests, "{}"), faultproxy.Answer(http.StatusTooManyRequests, "{}", "Retry-After", "1"),
		)})
		w := c.Workspace(In(NeutronSite, SBG) + `
			provider "holdfast" { region = "SBG7" }
			resource "holdfast_network" "n" { count = 15 }
			resource "holdfast_subnet" "s" {
			  count      = 15
			  network_id = holdfast_network.n[count.index].id
			  cidr       = "10.0.0.0/24"
			}
			resource "holdfast_port" "p" {
			  count      = 15
			  network_id = holdfast_subnet.s[count.index].network_id
			}`).With("HOLDFAST_OUTAGE_TIMEOUT=15s")
		w.Converge().Quiet()
		Equal(t, "objects in the state", len(w.IDs()), 60)
		Equal(t, "networks", c.Hand(SBG).Census()["networks"], 16)
		w.Destroy().OK().Quiet()
		Equal(t, "objects left", c.Hand(SBG).Census(), nil)
	})
}

func everyOther(fault faultproxy.Fault) faultproxy.Fault {
	return faultproxy.ByTurn(func(turn int) faultproxy.Fault {
		if turn%2 == 0 {
			return nil
		}
		return fault
	})
}
