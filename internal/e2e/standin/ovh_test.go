package standin

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/fakecloud"
	"terraform-provider-holdfast/internal/faultproxy"
	. "terraform-provider-holdfast/internal/testbed"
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

func TestTheLostSubnet(t *testing.T) {
	c := newOVH(t)
	made := c.Example("vrack")
	made.Converge()
	ids := made.IDs()
	const config = `resource "holdfast_subnet" "x" {
	  for_each   = { GRA11 = %q, SBG7 = %q, WAW1 = %q }
	  region     = each.key
	  network_id = each.value
	  cidr       = "10.0.0.0/24"
	}`
	uuidOf := func(kind, region string) string { return ids[fmt.Sprintf("holdfast_%s.backbone[%q]", kind, region)] }
	importInto := func(w *Workspace, region string) *Result {
		return w.Import(fmt.Sprintf("holdfast_subnet.x[%q]", region), c.ProjectID+"/pn-48275_12/"+uuidOf("subnet", region))
	}
	w := c.Workspace(config, "pn-48275_12", "pn-48275_12", "pn-48275_12").With("OS_REGION_NAME=")

	c.Fake.SetOutage(GRA, vanished)
	importInto(w.With("OS_REGION_NAME=GRA11"), GRA).Fails("region GRA11 did not answer")
	importInto(w, GRA).Fails("Searched: SBG7, WAW1", "A region in an outage can drop out")
	importInto(w, SBG).OK()
	c.Fake.SetOutage(GRA, fakecloud.Outage{Unlisted: true, Hidden: true})
	importInto(w, GRA).Fails("region GRA11 did not answer")
	Equal(t, "objects in the state", len(w.IDs()), 1)
	c.Fake.SetOutage(GRA, fakecloud.Outage{})
	importInto(w, GRA).OK()
	importInto(w, WAW).OK()
	w.Plan().Clean()
	Equal(t, "the subnet", w.IDs()[`holdfast_subnet.x["GRA11"]`], uuidOf("subnet", GRA))

	c.Fake.SetOutage(GRA, vanished)
	w.Apply().OK().Does().Warns("Region GRA11 is unverified")
	c.Fake.SetOutage(GRA, fakecloud.Outage{})
	w.Plan().Clean()
	w.Configure(config, uuidOf("network", GRA), uuidOf("network", SBG), uuidOf("network", WAW)).Plan().Clean()

	made.Run("state", "rm", "holdfast_network.backbone").OK()
	made.With("OS_REGION_NAME=").Import(`holdfast_network.backbone["SBG7"]`, c.ProjectID+"/pn-48275_12").Fails("several matches", "SBG7/"+uuidOf("network", SBG))
	made.Import(`holdfast_network.backbone["GRA11"]`, c.ProjectID+"/pn-48275_12").OK()
	made.Import(`holdfast_network.backbone["SBG7"]`, "sbg7/PN-48275_12").OK()
	made.Import(`holdfast_network.backbone["WAW1"]`, "WAW1/pn-1_12").Fails("not found")
	made.Import(`holdfast_network.backbone["WAW1"]`, "WAW1/backbone").OK()
	made.Plan().Clean()

	made.Edit(`SBG7  = { start = "10.0.0.80", end = "10.0.0.149" }`, "").Converge().Only("delete")
	Equal(t, "objects in SBG7", c.Hand(SBG).Census(), nil)
	Equal(t, "objects in GRA11", c.Hand(GRA).Census(), map[string]int{"networks": 1, "subnets": 1})
	made.Destroy().OK()
}

func TestImportByTheOfficialProvidersForms(t *testing.T) {
	c := newOVH(t)
	made := c.Workspace(In(CommonSite, SBG))
	made.Apply().OK()
	state := made.State()
	expand := strings.NewReplacer("P", c.ProjectID, "$pn", state["holdfast_network.SBG7"].Text("ovh_id"), "$n", state["holdfast_network.SBG7"].ID(),
		"$s", state["holdfast_subnet.SBG7"].ID(), "$g", state["holdfast_router.SBG7"].ID(), "$i", state["holdfast_router_interface.SBG7"].ID(),
		"$a", state["holdfast_floating_ip.SBG7"].Text("ip_address"))
	for form := range 3 {
		var blocks strings.Builder
		for kind, forms := range map[string][]string{
			"network": {"P/$pn", "P/SBG7/$n", "P/$n"}, "subnet": {"P/$pn/$s", "P/SBG7/$n/$s", "P/$n/$s", "$s"},
			"router": {"P/SBG7/$g", "P/$g"}, "router_interface": {"P/SBG7/$g/$i"}, "floating_ip": {"P/$a"},
		} {
			fmt.Fprintf(&blocks, "import {\n to = holdfast_%s.SBG7\n id = %q\n}\n", kind, expand.Replace(forms[form%len(forms)]))
		}
		w := c.Workspace(In(CommonSite, SBG) + blocks.String()).With("OS_REGION_NAME=")
		w.Converge().Only("import")
		Equal(t, "IDs", w.IDs(), made.IDs())
		c.Workspace(blocks.String()).Plan("-generate-config-out=generated.tf").Only("import")
	}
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
			other.Converge().Does()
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
		resource "holdfast_security_group" "g" {}
		resource "terraform_data" "port" {}
		resource "holdfast_floating_ip" "f" { port_id = terraform_data.port.id }
		data "holdfast_networks" "n" { filter = { not_tags = ["a"] } }`)
	w.Plan().Fails("has no ports", "has no security groups", "cannot set port_id", "shows no tags", "create an OpenStack user")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
}

func TestLostRepliesOnOVH(t *testing.T) {
	c := newOVH(t)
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
	for _, w := range []*Workspace{first, second} {
		w.Apply().OK().Does()
		Equal(t, "objects with the prefix", w.Output("count"), "14")
	}
}

func TestAnOperationThatOutlastsItsTimeout(t *testing.T) {
	c := newOVH(t)
	c.Fake.SetQuirks(fakecloud.Quirks{Polls: 1 << 30})
	w := c.Workspace(`resource "holdfast_network" "n" { timeouts = { create = "3s" } }`)
	w.Apply().Fails("has not finished it in time", "tainted", "A longer wait can be set")
	c.Fake.SetQuirks(fakecloud.Quirks{})
	w.Converge().Does("holdfast_network.n", "replace")
	Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"networks": 1})
}

func TestSubnetDeleteWaitsOutAForeignPort(t *testing.T) {
	c := newOVH(t)
	hand := c.Hand(GRA)
	w := c.Workspace(In(CommonSite, GRA))
	w.Apply().OK()
	port := hand.Create("ports", `"network_id": %q`, w.IDs()["holdfast_network.GRA11"]).ID()
	c.Add(faultproxy.Rule{Pattern: "DELETE .*/subnet/", Times: 1, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		hand.Try(http.MethodDelete, "ports/"+port, "")
	}})
	w.Destroy().OK()
	Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "/subnet/")), 2)
	Equal(t, "objects left", hand.Census(), nil)
}
