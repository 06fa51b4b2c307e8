package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// buildSite makes NeutronSite without the provider, in the region that is not the default.
func buildSite(c *Cloud) (uuids map[string]string, spellings Spellings) {
	hand := c.Hand(SBG)
	network := hand.Create("networks", `"name": "site"`).ID()
	subnet := hand.Create("subnets", `"name": "site", "network_id": %q, "ip_version": 4, "cidr": "10.1.0.0/24",
		"dns_nameservers": ["9.9.9.9", "1.1.1.1"], "allocation_pools": [{"start": "10.1.0.100", "end": "10.1.0.200"}]`, network).ID()
	group := hand.Create("security-groups", `"name": "site"`).ID()
	rule := hand.Create("security-group-rules", `"security_group_id": %q, "direction": "ingress", "protocol": "6", "port_range_min": 22, "port_range_max": 22`, group).ID()
	port := hand.Create("ports", `"name": "site", "network_id": %q, "security_groups": [%q]`, network, group).ID()
	second := hand.Create("ports", `"name": "second", "network_id": %q, "fixed_ips": [{"ip_address": "10.1.0.20"}]`, network).ID()
	six := hand.Create("subnets", `"name": "six", "network_id": %q, "ip_version": 6, "cidr": "2001:db8::/64", "ipv6_address_mode": "slaac", "ipv6_ra_mode": "slaac"`, network).ID()
	router := hand.Create("routers", `"name": "site", "external_gateway_info": {"network_id": %q}`, hand.External()).ID()
	attached, attachedSix := hand.Attach(router, subnet), hand.Attach(router, six)
	hand.Route("add", router, "10.9.0.0/24", "10.1.0.9")
	ip := hand.Create("floatingips", `"description": "site", "floating_network_id": %q, "port_id": %q`, hand.External(), port)
	bound := hand.Create("floatingips", `"floating_network_id": %q, "port_id": %q`, hand.External(), second).ID()
	share := hand.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": "0123456789abcdef0123456789abcdef"`, network).ID()

	address, route := ip.Text("floating_ip_address"), router+"/10.9.0.0/24/10.1.0.9"
	uuids, spellings = map[string]string{}, Spellings{}
	add := func(name, uuid string, forms ...string) {
		uuids["holdfast_"+name], spellings["holdfast_"+name] = uuid, forms
	}
	byUUID := func(name, uuid string, more ...string) {
		add(name, uuid, append([]string{uuid, "SBG7/" + uuid}, more...)...)
	}
	byUUID("network.SBG7", network, "SBG7/site", c.ProjectID+"/SBG7/"+network, " sbg7/"+strings.ToUpper(network)+" ")
	byUUID("subnet.SBG7", subnet, "SBG7/site", "SBG7/site/10.1.0.0/24", c.ProjectID+"/"+network+"/"+subnet)
	add("subnet.SBG7_v6", six, "SBG7/"+network+"/2001:DB8:0::/64")
	byUUID("router.SBG7", router, "SBG7/site", c.ProjectID+"/"+router)
	byUUID("router_interface.SBG7", attached, "SBG7/"+router+"/"+subnet, "SBG7/site/site", c.ProjectID+"/SBG7/"+router+"/"+attached)
	add("router_interface.SBG7_v6", attachedSix, "SBG7/site/2001:db8::/64")
	add("router_route.SBG7", route, route, "SBG7/"+route, "SBG7/site/10.9.0.0/24/10.1.0.9", router+"-route-10.9.0.0/24-10.1.0.9")
	byUUID("security_group.SBG7", group, "SBG7/site")
	byUUID("security_group_rule.SBG7", rule)
	byUUID("port.SBG7", port, "SBG7/site")
	add("port.SBG7_b", second, second)
	byUUID("floating_ip.SBG7", ip.ID(), "SBG7/"+address, c.ProjectID+"/"+address)
	add("floating_ip.SBG7_b", bound, bound)
	byUUID("floating_ip_association.SBG7", ip.ID(), "SBG7/"+address)
	byUUID("network_share.SBG7", share, "SBG7/site/0123456789abcdef0123456789abcdef")
	return uuids, spellings
}

func TestImportByEveryForm(t *testing.T) {
	c := newCloud(t)
	uuids, spellings := buildSite(c)
	for form, ids := range spellings.Rounds() {
		t.Run(fmt.Sprint("form ", form), func(t *testing.T) {
			t.Parallel()
			own := c.Fork(t)
			w := own.Workspace(In(NeutronSite, SBG) + Imports(ids))
			w.Apply().Quiet().Only("import")
			Equal(t, "IDs", w.IDs(), uuids)

			w.Configure(In(NeutronSite, SBG))
			untried := cloud.Where(slices.Sorted(maps.Keys(ids)), func(address string) bool { return form < len(spellings[address]) })
			w.Run(append([]string{"state", "rm"}, untried...)...).OK()
			for _, address := range untried {
				w.Import(address, ids[address]).OK()
			}
			w.Plan().Clean()
			Equal(t, "IDs", w.IDs(), uuids)
			Equal(t, "region", w.State()["holdfast_network.SBG7"].Text("region"), SBG)
			Equal(t, "writes", Sent(own.Drain(), "WRITE", ""), nil)
		})
	}
	t.Run("generated configuration", func(t *testing.T) {
		t.Parallel()
		w := c.Fork(t).Workspace(Imports(spellings.Rounds()[1]))
		w.Plan("-generate-config-out=generated.tf").Only("import")
		Contains(t, w.Read("generated.tf"), `ip_address = "10.1.0.20"`, `ip_address = "2001:db8::f816:3eff:`)
		w.Converge().Only("import")
	})
}

func TestImportInterfaces(t *testing.T) {
	c := newCloud(t)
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
}

func TestImportMisses(t *testing.T) {
	c := newCloud(t)
	const missing = "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"
	healthy, dead := c.Hand(SBG).Create("networks", "").ID(), c.Hand(GRA).Create("networks", "").ID()
	w := c.Workspace(`resource "holdfast_network" "n" {}`)
	w.Import("holdfast_network.n", missing).Fails("not found", "Searched: GRA11, SBG7")
	w.Import("holdfast_network.n", "web").Fails("a name needs its region", "REGION/UUID", "REGION/name")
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
}

// Only an admin can see a VLAN on this Neutron.
func TestVLANIsReadBack(t *testing.T) {
	c := newCloud(t)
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
	w.Run("state", "rm", "holdfast_network.n", "holdfast_subnet.s").OK()
	pn := fmt.Sprint("pn-48275_", vlan)
	w.Import(`holdfast_network.n["GRA11"]`, "GRA11/"+pn).OK()
	w.Import(`holdfast_network.n["SBG7"]`, ids[`holdfast_network.n["SBG7"]`]).OK()
	w.Import("holdfast_subnet.s", c.ProjectID+"/"+pn+"/"+ids["holdfast_subnet.s"]).OK()
	w.Plan().Clean()
	Equal(t, "IDs", w.IDs(), ids)

	again := w.Copy(w.Cloud)
	again.Run("state", "rm", `holdfast_network.n["SBG7"]`).OK()
	again.Apply().Fails("it exists already", `id = "SBG7/`+ids[`holdfast_network.n["SBG7"]`])

	// To a member the VLAN is hidden, which must not replace the network.
	member := c.Workspace("resource \"holdfast_network\" \"n\" { vlan_id = %d }", vlan)
	member.Import("holdfast_network.n", ids[`holdfast_network.n["GRA11"]`]).OK()
	c.Drain()
	member.Converge().Does("holdfast_network.n", "update").Warns("does not show vlan_id")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
	w.Destroy().OK()
}

func TestPlanningWhatExistsPrintsTheImportBlock(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	subnet := hand.Subnet("n", "10.0.0.0/24")
	c.Workspace(smallNetwork).Plan().Warns("network like this one exists already", `id = "GRA11/`+subnet.Text("network_id")+`"`)

	w := c.Workspace("resource \"holdfast_subnet\" \"s\" {\n network_id = %q\n cidr = \"10.0.0.7/24\"\n}", subnet.Text("network_id"))
	Contains(t, w.Apply().Fails("it exists already", `id = "GRA11/`+subnet.ID()+`"`).Warnings, "subnet like this one exists already")
	Equal(t, "state", w.IDs(), nil)

	w.Import("holdfast_subnet.s", subnet.ID()).OK()
	w.Plan("-replace=holdfast_subnet.s").Quiet().Does("holdfast_subnet.s", "replace")
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 1, "subnets": 1})
}
