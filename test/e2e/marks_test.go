package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestTwoDeploymentsInOneProject(t *testing.T) {
	c := newCloud(t)
	c.Hand(GRA).Subnet("unmarked", "10.1.0.0/24")
	deployments := map[string]*Workspace{}
	for _, name := range []string{"blue", "green"} {
		deployments[name] = c.Example("marked-deployment").With("TF_VAR_deployment=" + name)
		deployments[name].Apply().OK()
	}
	for name, w := range deployments {
		w.Write("prefix.tf", `data "holdfast_inventory" "prefixed" { filter = { name_prefix = "${var.deployment}-" } }
			output "ids" { value = join(" ", sort(data.holdfast_inventory.prefixed.objects[*].id)) }`)
		w.Apply().OK().DoesNothing()
		Equal(t, "by tag", w.Output("inventory"), strings.ReplaceAll(`["N-app","N-app","N-ingress"]`, "N", name))
		Equal(t, "by prefix", strings.Fields(w.Output("ids")), slices.Sorted(maps.Values(w.IDs())))
	}
	deployments["blue"].Destroy().OK()
	deployments["green"].Plan().Clean()
}

func TestTagsAndPrefix(t *testing.T) {
	c := newCloud(t)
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
	w.Run("state", "rm", "holdfast_network.n").OK()
	w.Import("holdfast_network.n", "GRA11/web").OK()
	w.Plan().Clean()
	Equal(t, "IDs", w.IDs(), ids)

	// An object without the marks gets them in one update.
	w.Run("state", "rm", "holdfast_network.n").OK()
	plain := hand.Create("networks", `"name": "web"`).ID()
	w.Import("holdfast_network.n", plain).OK()
	w.Converge().Does("holdfast_network.n", "update")
	Equal(t, "name", hand.Get("networks/"+plain).Text("name"), "new-web")

	w.Edit(`"web"`, `"`+strings.Repeat("é", 252)+`"`).Plan().Fails(`With the name_prefix "new-" it has 256 characters`)
}
