package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestClusterExample(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	reserved := hand.Create("floatingips", `"floating_network_id": %q`, hand.External())
	w := c.Example("cluster").With("TF_VAR_api_address=" + reserved.Text("floating_ip_address"))
	Lacks(t, w.Read("main.tf"), "depends_on")
	w.Converge().Quiet()
	Equal(t, "objects", hand.Census(), map[string]int{
		"networks": 1, "subnets": 2, "ports": 14, "routers": 1, "floatingips": 3, "security-groups": 3, "security-group-rules": 21,
	})

	ids := w.IDs()
	for address, id := range ids {
		ids[address] = "GRA11/" + id
	}
	imported := c.Example("cluster").With(w.Env...)
	imported.Write("imports.tf", Imports(ids))
	imported.Converge().Quiet().Only("import")
	imported.Edit("delete_default_rules = true", "delete_default_rules = false").Plan().Clean()

	w.Destroy().OK()
	Equal(t, "objects left", hand.Census(), map[string]int{"floatingips": 1})
}
