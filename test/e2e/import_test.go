package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestImportByBlocksAndByTheCommand(t *testing.T) {
	c := newCloud(t)
	uuids, spellings := c.BuildSite()
	ids := spellings.Rounds()[1]
	w := c.Workspace(In(NeutronSite, SBG) + Imports(ids))
	w.Apply().Quiet().Only("import")
	w.Configure(In(NeutronSite, SBG)).Run("state", "rm", "holdfast_subnet.SBG7").OK()
	w.Import("holdfast_subnet.SBG7", ids["holdfast_subnet.SBG7"]).OK()
	w.Plan().Clean()
	Equal(t, "IDs", w.IDs(), uuids)

	generated := c.Workspace(Imports(ids))
	generated.Plan("-generate-config-out=generated.tf").Only("import")
	Contains(t, generated.Read("generated.tf"), `ip_address = "10.1.0.20"`, `ip_address = "2001:db8::f816:3eff:`)
	generated.Converge().Only("import")
}

var buildSite = (*Cloud).BuildSite
