package engine

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const addressForPort = `
resource "holdfast_port" "p" {
  network_id = holdfast_subnet.s.network_id
  # port
}
resource "holdfast_floating_ip" "f" {
  port_id = holdfast_port.p.id
  # address
}
`

func TestFloatingIPWithoutAWayOut(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(SmallNetwork+addressForPort).Edit("# address", brief("create"))
		for range 3 {
			w.Apply().Fails("no way to the external network", "holdfast_router_interface")
		}
		Equal(t, "addresses", c.Hand(GRA).Own("floatingips"), nil)
	})
}

func TestFloatingIPWaitsForASlowInterface(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		refused := make(chan struct{})
		c.Add(faultproxy.Rule{Pattern: "POST /v2.0/floatingips", Times: 1, Fault: faultproxy.After(func() { close(refused) })})
		c.Add(faultproxy.Rule{Pattern: "add_router_interface", Fault: faultproxy.Before(func(*http.Request) { <-refused })})
		c.Workspace(RoutedNetwork + addressForPort).Converge()
		if posts := len(Sent(c.Drain(), http.MethodPost, "floatingips")); posts < 2 {
			t.Fatalf("%d POSTs, so there was no race", posts)
		}
		Equal(t, "addresses", len(c.Hand(GRA).Own("floatingips")), 1)
	})
}

func TestTheFirstReadsOfANewObjectMayFail(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		c.Add(faultproxy.Rule{Pattern: "POST /v2.0/networks", Fault: faultproxy.Replace(`"ACTIVE"`, `"BUILD"`)})
		c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Times: 2, Fault: faultproxy.EmptyNeutron})
		c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Times: 1, Fault: unavailable})
		c.Workspace(`resource "holdfast_network" "n" {}`).Converge()

		c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Fault: faultproxy.EmptyNeutron})
		slow := c.Workspace(`resource "holdfast_network" "n" { %s }`, brief("create"))
		slow.Apply().Fails("Cannot create network", "tainted")
		hand.Get("networks/" + slow.IDs()["holdfast_network.n"])
		Equal(t, "objects", hand.Census(), map[string]int{"networks": 2})
	})
}

func TestAnObjectThatIsDeletedDuringItsCreate(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		vanishing := c.Workspace(`resource "holdfast_router" "r" {}`).With("HOLDFAST_OUTAGE_TIMEOUT=10s")
		c.Add(faultproxy.Rule{Pattern: "PUT /v2.0/routers/", Times: 1, Fault: faultproxy.Before(func(r *http.Request) {
			hand.Try(http.MethodDelete, strings.TrimPrefix(r.URL.Path, "/v2.0/"), "")
		})})
		vanishing.Apply().Fails("Cannot create router", "does not find it")
		vanishing.Converge().Does("holdfast_router.r", "create")
		Equal(t, "objects", hand.Census(), map[string]int{"routers": 1})
	})
}

func TestFaultsInTheInputAreReportedAsThat(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Add(faultproxy.Rule{Pattern: "POST /v2.0/routers", Fault: faultproxy.NeutronError(http.StatusConflict, "OverQuota", "Quota exceeded for resources: ['router'].")})
		c.Workspace(`resource "holdfast_network" "n" { transparent_vlan = true }`).Plan().Fails("lacks Neutron's vlan-transparent extension", "`transparent_vlan`")
		w := c.Workspace(SmallNetwork + `
			resource "holdfast_network" "emoji" { name = "party 🎉" }
			resource "holdfast_network" "vlan" { vlan_id = 7 }
			resource "holdfast_router" "quota" {}`)
		w.Apply("-parallelism=1").Fails("four-byte character", "may not set `vlan_id`", "over its quota")
		Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"networks": 1, "subnets": 1})
		Equal(t, "objects in the state", len(w.IDs()), 2)
		Equal(t, "POSTs", len(Sent(c.Drain(), http.MethodPost, "routers")), 1)
	})
}
