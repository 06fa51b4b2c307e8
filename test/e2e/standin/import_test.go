package standin

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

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
	w.Apply().OK().DoesNothing().Warns("Region GRA11 is unverified")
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
	id := func(kind string) string { return state["holdfast_"+kind+".SBG7"].ID() }
	network, subnet, router, pn := id("network"), id("subnet"), id("router"), state["holdfast_network.SBG7"].Text("ovh_id")
	in := func(parts ...string) string { return c.ProjectID + "/" + strings.Join(parts, "/") }
	for _, ids := range (Spellings{
		"holdfast_network.SBG7":          {in(pn), in(SBG, network), in(network)},
		"holdfast_subnet.SBG7":           {in(pn, subnet), in(SBG, network, subnet), in(network, subnet), subnet},
		"holdfast_router.SBG7":           {in(SBG, router), in(router)},
		"holdfast_router_interface.SBG7": {in(SBG, router, id("router_interface"))},
		"holdfast_floating_ip.SBG7":      {in(state["holdfast_floating_ip.SBG7"].Text("ip_address"))},
	}).Rounds() {
		w := c.Workspace(In(CommonSite, SBG) + Imports(ids)).With("OS_REGION_NAME=")
		w.Converge().Only("import")
		Equal(t, "IDs", w.IDs(), made.IDs())
		c.Workspace(Imports(ids)).Plan("-generate-config-out=generated.tf").Only("import")
	}
}
