package guard

import (
	"encoding/json"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestStatusSortsTheStateAndChangesNothing(t *testing.T) {
	t.Parallel()
	c := Fake(t, fakecloud.Options{Regions: []string{GRA, SBG}})
	pinned := c.Hand(GRA).Create("networks", `"name": "theirs"`).ID()
	g := install(t, c, `
		resource "holdfast_network" "site" {
		  for_each = toset(["GRA11", "SBG7"])
		  region   = each.key
		}
		resource "holdfast_existing_network" "pin" { filter = { name = "theirs" } }
		resource "openstack_networking_network_v2" "spare" { name = "spare" }
		resource "openstack_compute_keypair_v2" "deploy" { name = "deploy" }
		resource "terraform_data" "other" {}`, holdfast, openStack)
	g.Apply().OK()
	state := g.Read("terraform.tfstate")
	states := func(exit int, args ...string) map[string]string {
		var report Object
		Must(t, json.Unmarshal([]byte(g.Holdfast(append([]string{"status", "--json"}, args...)...).Exits(exit).Stdout), &report))
		Equal(t, "not covered", report.Text("not_covered"), `["terraform_data.other"]`)
		found := map[string]string{}
		for _, resource := range report.List("resources") {
			found[resource.Text("address")] = resource.Text("state")
		}
		return found
	}
	all := func(state string) map[string]string {
		return map[string]string{
			`holdfast_network.site["GRA11"]`: state, `holdfast_network.site["SBG7"]`: state, "holdfast_existing_network.pin": state,
			"openstack_networking_network_v2.spare": state, "openstack_compute_keypair_v2.deploy": state,
		}
	}
	Equal(t, "healthy", states(0), all("present"))
	Equal(t, "after a plan that failed", states(3, "--", "-target=!"), all("unverified"))

	c.Hand(GRA).Delete("networks/" + g.IDs()["openstack_networking_network_v2.spare"])
	c.Hand(GRA).Delete("networks/" + pinned)
	c.Empty(GRA, fakecloud.Nova)
	c.Unlist(SBG)
	c.Drain()
	// The cause is that of the probe or that of the proof, whichever ends first.
	shown := strings.Replace(g.Holdfast("status").Exits(3).Stdout, "it does not show this project's data", "its listings are empty", 1)
	Contains(t, shown,
		"GRA11 compute 0 0 1 0 GRA11 network 1 1 0 1 SBG7 network 0 0 1 0",
		"GRA11, compute: 1 unverified (its listings are empty) openstack_compute_keypair_v2.deploy Nothing is lost",
		"1 gone (the cloud has proved it deleted: the service keeps denying it, and still shows security group",
		"openstack_networking_network_v2.spare An apply creates it again",
		"1 warning (A pinned object has been deleted) holdfast_existing_network.pin",
		`SBG7, network: 1 unverified (it is not in the service catalog) holdfast_network.site["SBG7"]`)
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)

	c.Heal()
	g = g.with(c.Partner().Environ()...)
	for address, found := range states(3) {
		Equal(t, address+" is gone for another project", found == "gone", false)
	}
	Equal(t, "the state", g.Read("terraform.tfstate"), state)
}
