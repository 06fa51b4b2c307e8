package engine

import (
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestImportByTheOfficialProvidersForms(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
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
		}
	})
}
