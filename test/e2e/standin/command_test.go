package standin

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestCommandsThroughOVHsAPI(t *testing.T) {
	c := newOVH(t)
	c.Fake.SetLocalZone(WAW)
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

// Each source of variables in turn names the project that has the network. Any other would find nothing.
func TestCommandsSignInWithTheVariablesThatTheCLIWouldUse(t *testing.T) {
	c := newNeutron(t)
	network := c.Partner().Hand(GRA).Create("networks", `"name": "theirs"`).ID()
	const config = `variable "user" { default = "demo" }
		provider "holdfast" {
		  openstack               = { username = var.user, password = "local-only", project_name = var.user }
		  max_requests_per_second = 100
		}
		resource "holdfast_network" "n" { name = "theirs" }`
	for name, text := range map[string]string{
		"terraform.tfvars.json": `{"user": "partner"}`, "a.auto.tfvars.json": "\ufeff" + `{"user": "partner"}`, "z.auto.tfvars": `user = "partner"`,
	} {
		w := c.Workspace(config)
		w.Write("terraform.tfvars", `user = "demo"`)
		w.Write(name, text)
		Contains(t, w.Holdfast("inventory").OK().Stdout, network)
	}

	w := c.Workspace(config)
	w.Write("prod.tfvars", `user = "partner"`)
	Lacks(t, w.Holdfast("inventory").OK().Stdout, network)
	Contains(t, w.Holdfast("inventory", "--var-file=prod.tfvars").OK().Stdout, network)
	w.Holdfast("inventory", "--var-file=missing.tfvars").Fails("missing.tfvars")
	Contains(t, w.Holdfast("recover", "--", "-var=user=partner").OK().Stdout, network)
	Contains(t, w.Holdfast("recover", "--force", "--var-file=prod.tfvars").OK().Stdout, network)

	w.Write("override.tf", `provider "holdfast" { region = "SBG7" }`)
	w.Holdfast("inventory").Fails("cannot merge", "override.tf", "--no-provider-block")
	w = c.Workspace("")
	w.Write("main.tf.json", `{"provider": {"holdfast": {"region": "SBG7"}}}`)
	w.Holdfast("cleanup", "--tag=ci", "--yes").Fails("main.tf.json", "--no-provider-block")
	w.Holdfast("inventory", "--no-provider-block").OK()
}

func TestMigrateKeepsAPasswordAsPrivateAsItWas(t *testing.T) {
	w := newNeutron(t).Workspace(`provider "openstack" { password = "secret" }
		resource "openstack_networking_network_v2" "n" {}`)
	w.UseProviders(map[string]string{"hashicorp/openstack": w.Dir}) // which only has to be found
	w.Write("public.tf", `provider "openstack" { alias = "public" }`)
	Must(t, os.Chmod(filepath.Join(w.Dir, "public.tf"), 0o644)) //nolint:gosec // the point of the test
	private := func(names ...string) {
		for _, name := range names {
			info, err := os.Stat(filepath.Join(w.Dir, name))
			Must(t, err)
			Equal(t, name, info.Mode().Perm(), 0o600)
		}
	}
	w.Holdfast("migrate").Exits(3)
	private("main.tf.migrated", "holdfast.tf.migrated")
	w.Holdfast("migrate", "--yes").OK()
	private("main.tf", "main.tf.before-holdfast", "holdfast.tf")
	Contains(t, w.Read("main.tf"), `resource "holdfast_network" "n"`)
	Equal(t, "the proposal", w.Read("main.tf.migrated"), "")
}
