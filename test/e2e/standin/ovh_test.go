package standin

import (
	"net/http"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var commonCensus = map[string]int{"networks": 1, "subnets": 1, "ports": 1, "routers": 1, "floatingips": 1}

// With every quirk of a healthy API.
func TestSiteThroughOVHsAPI(t *testing.T) {
	c := newOVH(t)
	c.Fake.SetQuirks(fakecloud.Quirks{NewDenials: 2, Polls: 2, SubOperations: true, TwoInterfaces: true, Lingering: 3})
	hand := c.Hand(GRA)
	w := c.Workspace(`provider "holdfast" { name_prefix = "p-" }` + In(CommonSite, GRA))
	w.Converge().Quiet()
	ids := w.IDs()
	Equal(t, "the interface's address", w.State()["holdfast_router_interface.GRA11"].Text("ip_address"), "10.1.0.1")
	Contains(t, w.State()["holdfast_network.GRA11"].Text("ovh_id"), "pn-48275_")
	Equal(t, "the router's description", hand.Get("routers/"+ids["holdfast_router.GRA11"]).Text("description"), "")
	c.Drain()
	w.Plan().Clean()
	Equal(t, "reads through v2", Sent(c.Drain(), http.MethodGet, "/v2/"), nil)

	w.Edit(`= "site"`, `= "renamed"`, `"9.9.9.9", "1.1.1.1"`, "", "10.1.0.200", "10.1.0.250", `"Ext-Net"`, "\"Ext-Net\"\n gateway_size = \"XL\"").Converge().Only("update")
	Equal(t, "DNS", hand.Get("subnets/"+ids["holdfast_subnet.GRA11"]).Text("dns_nameservers"), "[]")
	Equal(t, "description", hand.Get("floatingips/"+ids["holdfast_floating_ip.GRA11"]).Text("description"), "p-renamed")
	w.Edit("external_network = \"Ext-Net\"\n gateway_size = \"XL\"", "# way out").Converge().Does("holdfast_router.GRA11", "update")
	Equal(t, "gateway", hand.Get("routers/"+ids["holdfast_router.GRA11"]).Text("external_gateway_info"), "null")
	w.Edit("# way out", `external_network = "Ext-Net"`).Converge().Does("holdfast_router.GRA11", "update")
	Equal(t, "IDs", w.IDs(), ids)
	Equal(t, "objects", hand.Census(), commonCensus)

	w.Destroy().OK()
	Equal(t, "objects left", hand.Census(), nil)
}

func TestRealDeletionsArePlannedAsCreates(t *testing.T) {
	c := newOVH(t)
	hand := c.Hand(GRA)
	w := c.Workspace(In(CommonSite, GRA))
	w.Apply().OK()
	ids := w.IDs()
	hand.Detach(ids["holdfast_router.GRA11"], ids["holdfast_subnet.GRA11"])
	hand.Update("subnets/"+ids["holdfast_subnet.GRA11"], `"name": "changed"`)
	w.Plan().Quiet().Does("holdfast_router_interface.GRA11", "create", "holdfast_subnet.GRA11", "update")
	for _, path := range []string{"routers/" + ids["holdfast_router.GRA11"], "networks/" + ids["holdfast_network.GRA11"], "floatingips/" + ids["holdfast_floating_ip.GRA11"]} {
		hand.Delete(path)
	}
	Equal(t, "creates", len(w.Converge().Quiet().Only("create").Actions), len(ids))
	Equal(t, "objects", hand.Census(), commonCensus)
}

func TestStateMovesBetweenTheAPIs(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]bool{"from OVHcloud's": true, "from Neutron": false} {
		t.Run(name, func(t *testing.T) {
			c := newOVH(t).Through(first)
			w := c.Workspace(In(CommonSite, GRA)).Edit(`"Ext-Net"`, "\"Ext-Net\"\n gateway_size = \"m\"\n description = \"edge\"",
				"holdfast_network.GRA11.id", `"pn-48275_${holdfast_network.GRA11.vlan_id}"`, `name   = "site"`, "vlan_id = 42")
			if !first {
				w.Edit("vlan_id = 42", "vlan_id = 42\n mtu = 1400\n tags = [\"a\"]")
			}
			w.Converge()
			other := w.Copy(c.Through(!first))
			other.Converge().DoesNothing()
			other.Edit(`"m"`, `"l"`).Converge().Does("holdfast_router.GRA11", "update")
			back := other.Copy(c)
			back.Plan().Clean()
			c.Hand(GRA).Delete("floatingips/" + w.IDs()["holdfast_floating_ip.GRA11"])
			other.Plan().Does("holdfast_floating_ip.GRA11", "create")
			other.Destroy().OK()
		})
	}
}

func TestWhatTheAPICannotDoIsRefusedAtPlan(t *testing.T) {
	c := newOVH(t)
	w := c.Workspace(`
		resource "holdfast_network" "n" {
		  vlan_id = 0
		}
		resource "holdfast_subnet" "s" {
		  network_id      = holdfast_network.n.id
		  cidr            = "10.0.0.0/24"
		  dns_nameservers = []
		  enable_gateway  = false
		}`)
	w.Converge()
	Equal(t, "ID", w.State()["holdfast_network.n"].Text("ovh_id"), "pn-48275_0")
	Equal(t, "gateway", c.Hand(GRA).Get("subnets/"+w.IDs()["holdfast_subnet.s"]).Text("gateway_ip"), "null")
	w.Copy(c).Edit("dns_nameservers = []", "", "enable_gateway  = false", "").Plan().Clean()

	c.Drain()
	for change, refusal := range map[[2]string]string{
		{"vlan_id = 0", "vlan_id = 0\n mtu = 1400"}:                                                    "cannot set mtu",
		{"vlan_id = 0", "vlan_id = 0\n description = \"x\""}:                                           "cannot change a network's description",
		{"vlan_id = 0", "vlan_id = 0\n tags = [\"a\"]"}:                                                "has no tags",
		{"= []", `= ["9.9.9.9"]`}:                                                                      "without a gateway",
		{"enable_gateway  = false", `host_routes = [{destination="10.9.0.0/24",next_hop="10.0.0.9"}]`}: "cannot change host_routes",
	} {
		refused := w.Copy(c).Edit(change[0], change[1]).Plan().Fails(refusal, `api = "openstack"`)
		if refusal == "has no tags" {
			refused.Fails("name_prefix works")
		}
	}
	w.Write("more.tf", `resource "holdfast_port" "p" { network_id = holdfast_network.n.id }
		resource "terraform_data" "port" {}
		resource "holdfast_floating_ip" "f" { port_id = terraform_data.port.id }
		data "holdfast_networks" "n" { filter = { not_tags = ["a"] } }`)
	w.Plan().Fails("has no ports", "cannot set port_id", "shows no tags", "create an OpenStack user")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
}
