package standin

import (
	"fmt"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// vanished is the founding report: the region drops out of every listing.
var vanished = fakecloud.Outage{Unlisted: true, Hidden: true, OutOfVRack: true}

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

func TestGeneratedConfigurationOnOVH(t *testing.T) {
	c := newOVH(t)
	made := c.Workspace(In(CommonSite, SBG))
	made.Apply().OK()
	c.Workspace(Imports(made.IDs())).Plan("-generate-config-out=generated.tf").Only("import")
}
