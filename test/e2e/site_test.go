package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestSiteInTwoRegions(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(In(NeutronSite, GRA, SBG))
	w.Converge().Quiet()
	ids := w.IDs()

	w.Edit(`= "site"`, `= "renamed"`, `"9.9.9.9", `, ``, `10.1.0.200`, `10.1.0.250`, `0123456789abcdef0`, `fedcba98765432100`,
		`name       = "second"`, `allowed_address_pairs = [{ ip_address = "10.1.0.99" }]`)
	Equal(t, "updates", len(w.Converge().Only("update").Actions), 2*8)
	Equal(t, "IDs", w.IDs(), ids)
	for _, region := range []string{GRA, SBG} {
		hand := c.Hand(region)
		Equal(t, "objects in "+region, hand.Census(), NeutronCensus)
		Equal(t, "name", hand.Get("routers/"+ids["holdfast_router."+region]).Text("name"), "renamed")
		Equal(t, "description", hand.Get("networks/"+ids["holdfast_network."+region]).Text("description"), "")
		Equal(t, "name taken out", hand.Get("ports/"+ids["holdfast_port."+region+"_b"]).Text("name"), "")
	}
	w.Apply("-refresh-only").OK()
	w.Plan("-refresh-only").Clean()

	w.Destroy().OK()
	for _, region := range []string{GRA, SBG} {
		Equal(t, "objects left in "+region, c.Hand(region).Census(), nil)
	}
}
