package engine

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestImportByEveryForm(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		uuids, spellings := c.BuildSite()
		for form, ids := range spellings.Rounds() {
			c.Run(t, fmt.Sprint("form ", form), func(t *testing.T, own *inprocess.Cloud) {
				w := own.Workspace(In(NeutronSite, SBG) + Imports(ids))
				w.Apply().Quiet().Only("import")
				Equal(t, "IDs", w.IDs(), uuids)

				w.Configure(In(NeutronSite, SBG))
				untried := cloud.Where(slices.Sorted(maps.Keys(ids)), func(address string) bool { return form < len(spellings[address]) })
				for _, address := range untried {
					w.Forget(address)
					w.Import(address, ids[address]).OK()
				}
				w.Plan().Clean()
				Equal(t, "IDs", w.IDs(), uuids)
				Equal(t, "region", w.State()["holdfast_network.SBG7"].Text("region"), SBG)
				Equal(t, "writes", Sent(own.Drain(), "WRITE", ""), nil)
			})
		}

	})
}

func TestImportInterfaces(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(SBG)
		network, router := hand.Create("networks", "").ID(), hand.Create("routers", "").ID()
		var subnets []string
		var port string
		for _, cidr := range []string{"2001:db8:1::/64", "2001:db8:2::/64"} {
			subnets = append(subnets, hand.Create("subnets", `"network_id": %q, "ip_version": 6, "cidr": %q`, network, cidr).ID())
			port = hand.Attach(router, subnets[len(subnets)-1])
		}
		const config = `resource "holdfast_router_interface" "i" {
		  region    = "SBG7"
		  router_id = %q
		  subnet_id = %q
		}`
		c.Workspace(config, router, subnets[0]).Import("holdfast_router_interface.i", port).Fails("several matches", router+"/"+subnets[0], router+"/"+subnets[1])

		// This Neutron has no agents for HA or distributed routers, so the proxy renames the owner.
		owned := func(owner string) {
			c.Heal()
			c.Add(faultproxy.Rule{Fault: faultproxy.Replace(`"network:router_interface"`, `"`+owner+`"`)})
		}
		for _, owner := range []string{"network:router_gateway", "network:router_ha_interface"} {
			owned(owner)
			c.Workspace(config, router, subnets[0]).Import("holdfast_router_interface.i", "SBG7/"+port).Fails("not found")
		}
		for _, owner := range []string{"network:ha_router_replicated_interface", "network:router_interface_distributed"} {
			owned(owner)
			w := c.Workspace(config, router, subnets[0])
			w.Import("holdfast_router_interface.i", "SBG7/"+router+"/"+subnets[0]).OK()
			w.Plan().Clean()
			w.Destroy().OK()
			Equal(t, "the port's other subnet", hand.Get("ports/"+port).Text("fixed_ips.0.subnet_id"), subnets[1])
			w.Converge()
		}
	})
}

func TestImportMisses(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		const missing = "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"
		healthy, dead := c.Hand(SBG).Create("networks", "").ID(), c.Hand(GRA).Create("networks", "").ID()
		w := c.Workspace(`resource "holdfast_network" "n" {}`)
		w.Import("holdfast_network.n", missing).Fails("not found", "Searched: GRA11, SBG7")
		w.Import("holdfast_network.n", "GRA11/").Fails("it names no object", "REGION/UUID", "REGION/name")
		w.Import("holdfast_network.n", "0123456789abcdef0123456789abcdef/"+healthy).Fails("another project", c.ProjectID)

		c.Add(denying)
		w.Import("holdfast_network.n", dead).Fails("region GRA11 did not answer", "Searched: SBG7")
		c.Heal()
		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.EmptyNeutron})
		w.Import("holdfast_network.n", "GRA11/"+dead).Fails("region GRA11 did not answer")
		Equal(t, "state", w.IDs(), nil)
		w.Import("holdfast_network.n", healthy).OK()
		w.Plan().Clean()

		c.Heal()
		c.Workspace("resource \"holdfast_subnet\" \"s\" {\n network_id = \"pn-1_7\"\n cidr = \"10.0.0.0/24\"\n}").Apply().Fails(`"pn-1_7" has no match in GRA11`, "UUID")
	})
}

// Only an admin can see a VLAN on this Neutron.
func TestVLANIsReadBack(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		vlan := 2 + rand.IntN(4000) //nolint:gosec // the regions outlive the test
		w := c.Admin().Workspace(`
			resource "holdfast_network" "n" {
			  for_each         = toset(["GRA11", "SBG7"])
			  region           = each.key
			  vlan_id          = %d
			  physical_network = "vrack"
			}
			resource "holdfast_subnet" "s" {
			  network_id = "pn-48275_${holdfast_network.n["GRA11"].vlan_id}"
			  cidr       = "10.0.0.0/24"
			}`, vlan)
		w.Apply().OK()
		ids := w.IDs()
		w.Forget("holdfast_network.n")
		w.Forget("holdfast_subnet.s")
		pn := fmt.Sprint("pn-48275_", vlan)
		w.Import(`holdfast_network.n["GRA11"]`, "GRA11/"+pn).OK()
		w.Import(`holdfast_network.n["SBG7"]`, ids[`holdfast_network.n["SBG7"]`]).OK()
		w.Import("holdfast_subnet.s", c.ProjectID+"/"+pn+"/"+ids["holdfast_subnet.s"]).OK()
		w.Plan().Clean()
		Equal(t, "IDs", w.IDs(), ids)

		again := w.Copy(w.Cloud)
		again.Forget(`holdfast_network.n["SBG7"]`)
		again.Apply().Fails("it exists already", `id = "SBG7/`+ids[`holdfast_network.n["SBG7"]`])

		// To a member the VLAN is hidden, which must not replace the network.
		member := c.Workspace("resource \"holdfast_network\" \"n\" { vlan_id = %d }", vlan)
		member.Import("holdfast_network.n", ids[`holdfast_network.n["GRA11"]`]).OK()
		c.Drain()
		member.Converge().Does("holdfast_network.n", "update").Warns("does not show vlan_id")
		Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
		w.Destroy().OK()
	})
}

func TestPlanningWhatExistsPrintsTheImportBlock(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		subnet := hand.Subnet("n", "10.0.0.0/24")
		c.Workspace(SmallNetwork).Plan().Warns("network like this one exists already", `id = "GRA11/`+subnet.Text("network_id")+`"`)

		w := c.Workspace("resource \"holdfast_subnet\" \"s\" {\n network_id = %q\n cidr = \"10.0.0.7/24\"\n}", subnet.Text("network_id"))
		Contains(t, w.Apply().Fails("it exists already", `id = "GRA11/`+subnet.ID()+`"`).Warnings, "subnet like this one exists already")
		Equal(t, "state", w.IDs(), nil)

		w.Import("holdfast_subnet.s", subnet.ID()).OK()
		w.Plan("-replace=holdfast_subnet.s").Quiet().Does("holdfast_subnet.s", "replace")
		Equal(t, "objects", hand.Census(), map[string]int{"networks": 1, "subnets": 1})
	})
}
