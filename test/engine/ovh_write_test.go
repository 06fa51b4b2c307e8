package engine

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestLostRepliesOnOVH(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Add(faultproxy.Rule{Pattern: "^POST", Fault: faultproxy.AfterCommit(faultproxy.Reset)})
		config := `provider "holdfast" { name_prefix = "p-" }` + In(CommonSite, GRA) + `resource "holdfast_floating_ip" "f" { count = 10 }
			data "holdfast_inventory" "i" { filter = { name_prefix = "p-" } }
			output "count" { value = length(data.holdfast_inventory.i.objects) }`
		first, second := c.Workspace(config), c.Workspace(strings.Replace(config, `"p-"`, `"q-"`, 2))
		done := make(chan *Result)
		go func() { done <- second.Apply() }()
		first.Apply().OK()
		(<-done).OK()
		Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"networks": 2, "subnets": 2, "ports": 2, "routers": 2, "floatingips": 22})
		for _, w := range []*inprocess.Workspace{first, second} {
			w.Apply().OK().DoesNothing()
			Equal(t, "objects with the prefix", w.Output("count"), "14")
		}
	})
}

func TestAnOperationThatOutlastsItsTimeout(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Fake.SetQuirks(fakecloud.Quirks{Polls: 1 << 30})
		w := c.Workspace(`resource "holdfast_network" "n" { timeouts = { create = "3s" } }`)
		w.Apply().Fails("has not finished it in time", "tainted", "A longer wait can be set")
		c.Fake.SetQuirks(fakecloud.Quirks{})
		w.Converge().Does("holdfast_network.n", "replace")
		Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"networks": 1})
	})
}

func TestSubnetDeleteWaitsOutAForeignPort(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(In(CommonSite, GRA))
		w.Apply().OK()
		port := hand.Create("ports", `"network_id": %q`, w.IDs()["holdfast_network.GRA11"]).ID()
		c.Add(faultproxy.Rule{Pattern: "DELETE .*/subnet/", Times: 1, Fault: faultproxy.After(func() { hand.Try(http.MethodDelete, "ports/"+port, "") })})
		w.Destroy().OK()
		Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "/subnet/")), 2)
		Equal(t, "objects left", hand.Census(), nil)
	})
}

// A delete on OVHcloud is done only when reads stop showing the object. A region that dies in between
// gets the tries of one read, not the long wait of an ordering race.
func TestTheWaitAfterADeleteEndsWhenTheRegionDies(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`resource "holdfast_floating_ip" "f" {}`)
		w.Apply().OK()
		ids := w.IDs()
		c.Add(faultproxy.Rule{Pattern: "^DELETE", Fault: faultproxy.After(func() {
			c.Drain()
			c.Add(faultproxy.Rule{Region: GRA, Fault: ovhError(http.StatusInternalServerError, "Internal server error")})
		})})
		w.Destroy().Fails("Cannot delete floating IP", "stays in the state")
		atMost(t, "the wait", Sent(c.Drain(), http.MethodGet, "/floatingip"), 12)
		Equal(t, "IDs", w.IDs(), ids)
	})
}
