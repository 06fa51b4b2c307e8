package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestTwoDeploymentsInOneProject(t *testing.T) {
	c := newCloud(t)
	c.Hand(GRA).Subnet("unmarked", "10.1.0.0/24")
	deployments := map[string]*Workspace{}
	for _, name := range []string{"blue", "green"} {
		deployments[name] = c.Example("marked-deployment").With("TF_VAR_deployment=" + name)
		deployments[name].Apply().OK()
	}
	for name, w := range deployments {
		w.Write("prefix.tf", `data "holdfast_inventory" "prefixed" { filter = { name_prefix = "${var.deployment}-" } }
			output "ids" { value = join(" ", sort(data.holdfast_inventory.prefixed.objects[*].id)) }`)
		w.Apply().OK().DoesNothing()
		Equal(t, "by tag", w.Output("inventory"), strings.ReplaceAll(`["N-app","N-app","N-ingress"]`, "N", name))
		Equal(t, "by prefix", strings.Fields(w.Output("ids")), slices.Sorted(maps.Values(w.IDs())))
	}
	deployments["blue"].Destroy().OK()
	deployments["green"].Plan().Clean()
}
