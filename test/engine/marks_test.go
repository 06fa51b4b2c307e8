package engine

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestTagsAndPrefix(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(`
			provider "holdfast" {
			  name_prefix  = "old-"
			  default_tags = ["team=net"]
			}
			resource "holdfast_network" "n" {
			  name = "web"
			  tags = ["a", "é/x.json"]
			}
			resource "holdfast_floating_ip" "f" {}`)
		w.Apply().OK()
		ids := w.IDs()
		network, address := "networks/"+ids["holdfast_network.n"], "floatingips/"+ids["holdfast_floating_ip.f"]
		tags := func(path string) []string {
			return slices.Sorted(slices.Values(strings.Split(strings.Trim(hand.Get(path).Text("tags"), `["]`), `","`)))
		}
		hand.Tag(network, `"a", "é/x.json", "team=net", "x"`)
		w.Plan().Clean()

		w.Edit(`"a"`, `"b"`).Converge().Does("holdfast_network.n", "update")
		Equal(t, "tags", tags(network), []string{"b", "team=net", "x", "é/x.json"})
		w.Edit("old-", "new-", "team=net", "team=ops").Converge().Only("update")
		Equal(t, "tags", tags(network), []string{"b", "team=ops", "x", "é/x.json"})
		Equal(t, "tags", tags(address), []string{"team=ops"})
		Equal(t, "name", hand.Get(network).Text("name"), "new-web")
		Equal(t, "description", hand.Get(address).Text("description"), "new-")

		hand.Tag(network, `"x"`)
		w.Converge().Does("holdfast_network.n", "update")
		w.Forget("holdfast_network.n")
		w.Import("holdfast_network.n", "GRA11/web").OK()
		w.Plan().Clean()
		Equal(t, "IDs", w.IDs(), ids)

		// An object without the marks gets them in one update.
		w.Forget("holdfast_network.n")
		plain := hand.Create("networks", `"name": "web"`).ID()
		w.Import("holdfast_network.n", plain).OK()
		w.Converge().Does("holdfast_network.n", "update")
		Equal(t, "name", hand.Get("networks/"+plain).Text("name"), "new-web")

		w.Edit(`"web"`, `"`+strings.Repeat("é", 252)+`"`).Plan().Fails(`With the name_prefix "new-" it has 256 characters`)
	})
}
