package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestInternalNetworksOnly(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	hand.Subnet("frontend", "10.1.0.0/24")
	hand.Subnet("backend", "10.2.0.0/24")
	hand.Subnet("Backend", "10.3.0.0/24") // which Neutron's own filter would match too
	w := c.Example("internal-networks")
	w.Converge()
	Contains(t, w.Output("addresses"), `"frontend":"10.1.0.`, `"backend":"10.2.0.`)
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 3, "subnets": 3, "ports": 2})

	hand.Subnet("backend", "10.4.0.0/24") // a second of the same name does not disturb a pin
	w.Plan().Clean()
	w.Plan(`-replace=holdfast_existing_subnet.this["backend"]`).Fails("several matches")
	w.Destroy().OK()
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 4, "subnets": 4})
}

func TestExistingRouter(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	hand.Create("routers", "")
	id := hand.Create("routers", `"external_gateway_info": {"network_id": %q}`, hand.External()).ID()
	theirs := hand.Subnet("theirs", "10.1.0.0/24").ID()
	hand.Tag("routers/"+id, `"role=edge", "owner=ops"`)
	hand.Attach(id, theirs)
	hand.Route("add", id, "10.9.0.0/24", "10.1.0.9")
	before, census := hand.Get("routers/"+id), hand.Census()

	w := c.Example("existing-router")
	Contains(t, w.Run("plan", "-no-color").OK().Stdout, `router_id = "`+id+`"`) // known in the first plan
	w.Converge()
	Equal(t, "addresses", w.Output("egress_addresses"), `["`+before.Text("external_gateway_info.external_fixed_ips.0.ip_address")+`"]`)
	Equal(t, "interfaces", w.State()["holdfast_existing_router.edge"].Text("interfaces.0.subnet_id"), theirs)
	Equal(t, "routers", hand.Census()["routers"], 2)

	w.Destroy().OK()
	for _, key := range []string{"external_gateway_info", "routes", "tags"} {
		Equal(t, key, hand.Get("routers/"+id).Text(key), before.Text(key))
	}
	Equal(t, "objects", hand.Census(), census)
}

func TestSharedNetwork(t *testing.T) {
	a := newCloud(t)
	b := a.Partner()
	owner := a.Workspace(SmallNetwork+"resource \"holdfast_network_share\" \"b\" {\n network_id = holdfast_subnet.s.network_id\n target_project_id = %q\n}", b.ProjectID)
	owner.Edit(`name = "n"`, `name = "services"`).Apply().OK()
	shared := owner.IDs()["holdfast_network.n"]

	w := b.Example("shared-network").With("TF_VAR_owner_project_id=" + a.ProjectID)
	w.Write("own.tf", `resource "holdfast_network" "own" { name = "services" }
		resource "holdfast_existing_network" "by_uuid" { filter = { id = "`+shared+`" } }
		data "holdfast_network" "external" { filter = { external = true } }
		resource "holdfast_floating_ip" "f" { external_network = data.holdfast_network.external.id }`)
	w.Converge().Warns("Another project shares a network like this one", `resource "holdfast_existing_network"`, shared)
	Equal(t, "the port's network", w.State()["holdfast_port.client[1]"].Text("network_id"), shared)
	Equal(t, "by UUID", w.IDs()["holdfast_existing_network.by_uuid"], shared)

	// Both are listed, with their owners.
	b.Workspace(`data "holdfast_network" "n" { filter = { name = "services" } }`).Plan().
		Fails("several matches", shared, w.IDs()["holdfast_network.own"], `name "services" owner `+a.ProjectID, "owner "+b.ProjectID)
	b.Workspace(`resource "holdfast_network" "n" {}`).Import("holdfast_network.n", "GRA11/services").Fails("several matches", shared)

	// Neutron keeps a share that ports rely on.
	owner.Edit("target_project_id", brief(a, "delete")+"\n target_project_id").Apply().OK()
	owner.Apply("-destroy", "-target=holdfast_network_share.b").Fails("in use", w.IDs()["holdfast_port.client[0]"])
	w = w.With("TF_VAR_ports=0")
	w.Apply().OK()
	owner.Apply("-destroy", "-target=holdfast_network_share.b").OK()
	ids := w.IDs()
	w.Apply().OK().DoesNothing().Warns("no longer shared with this project", a.ProjectID)
	Equal(t, "IDs", w.IDs(), ids)
	w.Destroy().OK()
}
