package standin

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-holdfast/internal/fakecloud"
	. "terraform-provider-holdfast/internal/testbed"
)

func TestCommandsThroughOVHsAPI(t *testing.T) {
	c := newOVH(t)
	w := c.Workspace(`provider "holdfast" { name_prefix = "p-" }` + In(CommonSite, GRA, SBG))
	w.Apply().OK()
	ids := w.IDs()

	Must(t, os.Remove(filepath.Join(w.Dir, "terraform.tfstate")))
	w.Holdfast("recover").OK()
	w.Converge().Only("import")
	Equal(t, "IDs", w.IDs(), ids)
	Contains(t, w.Holdfast("cleanup", "--prefix=p-", "--yes").OK().Stdout, "Found nothing to delete")

	adopted := c.Workspace("")
	adopted.Holdfast("adopt").OK()
	Contains(t, adopted.Read("adopted.tf"), "router_id = holdfast_router.p_site_sbg7.id")
	adopted.Plan().Quiet().Only("import")

	c.Fake.SetOutage(GRA, vanished)
	empty := c.Workspace("")
	Contains(t, empty.Holdfast("inventory").Exits(3).Stdout, "GRA11 (did not answer)", ids["holdfast_subnet.SBG7"])
	empty.Holdfast("cleanup", "--prefix=p-", "--yes").Exits(3)
	c.Fake.SetOutage(GRA, fakecloud.Outage{})
	Equal(t, "objects in SBG7", c.Hand(SBG).Census(), nil)
	Equal(t, "objects in GRA11", c.Hand(GRA).Census(), commonCensus)
}
