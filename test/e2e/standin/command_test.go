package standin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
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
}

// Each block names the project that has the network. The environment's would find nothing.
func TestCommandsReadTheProviderBlocksThatTheCLIAccepts(t *testing.T) {
	c := newNeutron(t)
	network := c.Partner().Hand(GRA).Create("networks", `"name": "theirs"`).ID()
	const partner = `openstack = { username = "partner", password = "local-only", project_name = "partner" }`
	for name, files := range map[string]map[string]string{
		"functions": {"main.tf": `variable "names" { type = list(string) }
			variable "password" {
			  default   = " local-only "
			  sensitive = true
			}
			provider "holdfast" {
			  openstack = merge({
			    username     = var.names[0] # the first
			    project_name = terraform.workspace == "default" ? "partner" : "demo"
			  }, { password = trimspace(var.password) })
			}`},
		"only aliases": {"main.tf": `provider "holdfast" {
			  alias = "a"
			  ` + partner + `
			}`},
		"an override": {"main.tf": `provider "holdfast" { openstack = {} }`, "a_override.tf": `provider "holdfast" { ` + partner + ` }`},
		"JSON": {"a.tf.json": `{"provider": {"holdfast": {"openstack":
			{"username": "${lower(\"PARTNER\")}", "password": "local-only", "project_name": "partner"}}}}`},
	} {
		w := c.Workspace("").With(`TF_VAR_names=["partner"]`)
		for file, text := range files {
			w.Write(file, text)
		}
		Contains(t, name+w.Holdfast("inventory").OK().Stdout, network)
		Lacks(t, w.Holdfast("inventory", "--no-provider-block").OK().Stdout, network)
	}

	w := c.Workspace(`provider "holdfast" { alias = "ours" }
		provider "holdfast" {
		  alias = "theirs"
		  ` + partner + `
		}`)
	w.Holdfast("cleanup", "--prefix=theirs", "--yes").Fails("several projects", "--provider", "holdfast.theirs")
	w.Holdfast("adopt", "--provider=holdfast.theirs").OK()
	w.Plan().Only("import")

	if !IsTerraform(t) && !IsOldOpenTofu(t) { // which have no for_each in provider blocks
		w = c.Workspace(`provider "holdfast" {
			  alias    = "in"
			  for_each = toset(["sbg7", "GRA11"])
			  region   = upper(each.key)
			  ` + partner + `
			}`)
		w.Holdfast("adopt").OK()
		Contains(t, w.Read("adopted.tf"), `provider = holdfast.in["GRA11"]`)
	}
}

func TestCommandsTakeTheOVHProjectFromTheResources(t *testing.T) {
	c := newOVH(t)
	network := c.Hand(GRA).Create("networks", `"name": "web"`).ID()
	w := c.Workspace(`variable "project" { default = %q }
		resource "ovh_cloud_project_network_private" "n" { service_name = var.project }`, c.ProjectID).With("OVH_CLOUD_PROJECT_SERVICE=")
	c.Add(faultproxy.Rule{Pattern: `/cloud/project$`, Fault: faultproxy.Answer(http.StatusOK, `["one", "another"]`)})
	Contains(t, w.Holdfast("inventory").OK().Stdout, network)
}

func TestCommandsKnowWhatThePeersHoldSeveralOf(t *testing.T) {
	c := newOVH(t).Through(false)
	hand := c.Hand(GRA)
	networks := map[string]string{}
	for _, region := range []string{GRA, SBG} {
		networks[region] = c.Hand(region).Create("networks", `"name": "ci", "provider:network_type": "vrack", "provider:segmentation_id": 12`).ID()
	}
	subnet, router := hand.Subnet("ci", "10.0.0.0/24").ID(), hand.Create("routers", `"name": "edge"`).ID()
	hand.Attach(router, subnet)
	hand.Route("add", router, "10.8.0.0/24", "10.0.0.8")
	hand.Route("add", router, "10.9.0.0/24", "10.0.0.9")
	w := c.Workspace("")
	w.UseProviders(map[string]string{"ovh/ovh": w.Dir, "terraform-provider-openstack/openstack": w.Dir}) // which only have to be found
	w.Write("terraform.tfstate", fmt.Sprintf(`{"version": 4, "terraform_version": "1.8.0", "serial": 1, "lineage": "l", "resources": [
		{"mode": "managed", "type": "ovh_cloud_project_network_private", "name": "n", "provider": "provider[\"%[1]s/ovh/ovh\"]", "instances": [{"attributes":
		  {"id": "pn-1_12", "service_name": %[2]q, "vlan_id": 12, "regions": ["GRA11", "SBG7"], "regions_openstack_ids": {"GRA11": %[3]q, "SBG7": %[4]q}}}]},
		{"mode": "managed", "type": "openstack_networking_router_routes_v2", "name": "r", "provider": "provider[\"%[1]s/terraform-provider-openstack/openstack\"]",
		  "instances": [{"attributes": {"id": %[5]q, "router_id": %[5]q, "region": "GRA11", "routes": [
		    {"destination_cidr": "10.8.0.0/24", "next_hop": "10.0.0.8"}, {"destination_cidr": "10.9.0.0/24", "next_hop": "10.0.0.9"}]}}]}]}`,
		Registry(t), c.ProjectID, networks[GRA], networks[SBG], router))

	w.Holdfast("adopt").OK()
	Lacks(t, w.Read("adopted_imports.tf"), networks[GRA], networks[SBG], "holdfast_router_route")
	c.Drain()
	shown := w.Holdfast("cleanup", "--prefix=ci", "--yes").Fails("nothing was deleted", "router route").Stdout
	Contains(t, shown, "in ovh_cloud_project_network_private.n")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
}
