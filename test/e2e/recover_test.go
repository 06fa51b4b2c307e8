package e2e

import (
	"maps"
	"slices"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestRecoverFindsAnUnnamedPortUnderAnAlias(t *testing.T) {
	c := newCloud(t)
	subnet := c.Hand(SBG).Subnet("web", "10.0.0.0/24")
	port := c.Hand(SBG).Create("ports", `"network_id": %q`, subnet.Text("network_id")).ID()
	w := c.Workspace(`provider "holdfast" {
		  alias  = "east"
		  region = upper("sbg7")
		}
		resource "holdfast_subnet" "s" {
		  provider   = holdfast.east
		  network_id = %q
		  name       = "web"
		  cidr       = "10.0.0.0/24"
		}
		resource "holdfast_port" "p" {
		  provider   = holdfast.east
		  network_id = holdfast_subnet.s.network_id
		  fixed_ips  = [{ subnet_id = holdfast_subnet.s.id }]
		}`, subnet.Text("network_id"))

	c.Add(faultproxy.Rule{Region: SBG, Pattern: `^GET /v2.0/subnets`, Fault: faultproxy.EmptyNeutron})
	Contains(t, w.Holdfast("recover").Exits(3).Stdout, "holdfast_subnet.s could not be checked")
	c.Heal()
	w.Holdfast("recover").OK()
	written := w.Read("recovered.tf")
	Contains(t, written, "SBG7/"+subnet.ID(), "SBG7/"+port)

	w.Holdfast("recover", "--force", "--", "-no-such-flag").Exits(1)
	Equal(t, "the file after a failed plan", w.Read("recovered.tf"), written)
	w.Plan().Only("import")
}

func TestRecoverMovesWhatWentIntoAModule(t *testing.T) {
	const site = SmallNetwork + `resource "holdfast_floating_ip" "alike" { count = 2 }`
	w := newCloud(t).Workspace(site)
	w.Apply().OK()
	ids := w.IDs()
	w.Configure(`module "net" { source = "./net" }`).Write("net/main.tf", Requirement+site)
	w.Run("get").OK()

	w.Holdfast("recover").OK()
	Contains(t, w.Read("recovered.tf"), "moved { from = holdfast_floating_ip.alike[1] to = module.net.holdfast_floating_ip.alike[1] }")
	w.Apply().Only("move")
	Equal(t, "IDs", slices.Sorted(maps.Values(w.IDs())), slices.Sorted(maps.Values(ids)))
}

func TestRecoverLeavesAMatchOpenOnContraryEvidence(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	described := hand.Create("networks", `"name": "described", "description": "the other team's"`).ID()
	tagged := hand.Create("routers", `"name": "tagged"`).ID()
	hand.Tag("routers/"+tagged, `"team=other"`)
	hand.Create("networks", `"name": "smaller", "mtu": 1300`)
	w := c.Workspace(`resource "holdfast_network" "described" {
		  name        = "described"
		  description = "ours"
		}
		resource "holdfast_router" "tagged" {
		  name = "tagged"
		  tags = ["team=ours"]
		}
		resource "holdfast_network" "smaller" {
		  name = "smaller"
		  mtu  = 1400
		}`)
	Contains(t, w.Holdfast("recover").Exits(3).Stdout, described, "description differs", tagged, "tags differ", "mtu differs")
	Equal(t, "recovered.tf", w.Read("recovered.tf"), "")
}

func TestCommandsSpareEveryWorkspace(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`provider "holdfast" { name_prefix = "${substr(terraform.workspace, 0, 2)}-" }
		resource "holdfast_network" "n" { name = "n" }`)
	w.Run("workspace", "new", "prod").OK()
	w.Apply().OK()
	w.Run("workspace", "new", "pr-1").OK()
	c.Hand(GRA).Create("networks", `"name": "pr-1-left"`)

	Contains(t, w.Holdfast("cleanup", "--prefix=pr", "--yes", "--no-provider-block").OK().Stdout, "workspace default, workspace pr-1, workspace prod", "Deleted 1 of 1")
	Equal(t, "networks", c.Hand(GRA).Census(), map[string]int{"networks": 1})
	Contains(t, w.Holdfast("adopt").OK().Stdout, "nothing to adopt")
	w.Holdfast("recover").OK()
	Equal(t, "recovered.tf", w.Read("recovered.tf"), "")
}
