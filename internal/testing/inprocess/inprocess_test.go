package inprocess_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const pair = `
resource "holdfast_network" "n" { name = "n" }
resource "holdfast_subnet" "s" {
  network_id = holdfast_network.n.id
  cidr       = cidrsubnet("10.0.0.0/16", 8, 1)
  # subnet
}
`

// writes are the creates and deletes since the last call, by method and collection.
func writes(c *inprocess.Cloud) (sent []string) {
	for _, request := range Sent(c.Drain(), "WRITE", "") {
		if request.Method != http.MethodPut {
			sent = append(sent, request.Method+" "+strings.Split(request.Path, "/")[2])
		}
	}
	return sent
}

func TestASiteIsMadeImportedAndDestroyed(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(In(NeutronSite, GRA) + Pins)
		w.Converge().Only("create")
		w.Plan("-refresh-only").Exits(2) // the network now has subnets
		w.Apply("-refresh-only").OK()
		w.Plan("-refresh-only").Exits(0)
		Equal(t, "objects", c.Hand(GRA).Census(), NeutronCensus)

		id := w.IDs()["holdfast_router.GRA11"]
		w.Forget("holdfast_router.GRA11")
		w.Copy(c).Configure(w.Config()+Imports(map[string]string{"holdfast_router.GRA11": id})).Plan().Does("holdfast_router.GRA11", "import")
		w.Import("holdfast_router.GRA11", id).OK()
		w.Destroy().OK().Only("delete")
		Equal(t, "objects left", c.Hand(GRA).Census(), nil)
	})
}

func TestQuickRunsLeaveWhatTheFrameworkWould(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(pair).Quick()
		w.Converge()
		w.Edit(`"n" }`, `"m" }`, "8, 1", "8, 2").Converge().Does("holdfast_network.n", "update", "holdfast_subnet.s", "replace")
		w.Apply("-refresh-only").OK()
		full := c.Workspace(w.Config() + Imports(w.IDs()))
		full.Converge().Only("import")
		Equal(t, "state", w.State(), full.State())
		full.Quick().Plan("-refresh-only").Clean()
	})
}

func TestReplacementsComeInTheCLIsOrder(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(pair)
		w.Converge()
		c.Drain()
		w.Apply("-replace=holdfast_network.n").Does("holdfast_network.n", "replace", "holdfast_subnet.s", "replace")
		Equal(t, "writes", writes(c), []string{"DELETE subnets", "DELETE networks", "POST networks", "POST subnets"})

		w.Edit("# subnet", "lifecycle { create_before_destroy = true }").Taint("holdfast_network.n")
		w.Converge()
		Equal(t, "writes", writes(c), []string{"POST networks", "POST subnets", "DELETE subnets", "DELETE networks"})

		c.Add(faultproxy.Rule{Pattern: "DELETE", Fault: faultproxy.NeutronError(http.StatusBadRequest, "BadRequest", "Refused.")})
		w.Edit("8, 1", "8, 2").Apply().Fails("Refused.")
		c.Heal()
		w.Converge().Does("holdfast_subnet.s (deposed 1)", "delete")
	})
}

func TestInstancesMovesDataSourcesAndSavedPlans(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`
			locals { names = ["a", "b"] }
			resource "holdfast_network" "n" {
			  for_each = toset(local.names)
			  name     = each.key
			}
			data "holdfast_network" "n" {
			  count  = 1
			  filter = { id = holdfast_network.n[local.names[count.index]].id }
			}
			output "name" { value = data.holdfast_network.n[0].name }`)
		w.Plan("-out=saved").Exits(2)
		w.Apply("saved").Does(`holdfast_network.n["a"]`, "create", `holdfast_network.n["b"]`, "create")
		Equal(t, "output", w.Output("name"), "a")
		w.Configure(w.Config()+"\nmoved {\n from = holdfast_network.n[\"b\"]\n to = holdfast_network.m\n}\n"+`resource "holdfast_network" "m" { name = "b" }`).
			Edit(`, "b"]`, "]").Converge().Does("holdfast_network.m", "move")
	})
}

func TestOrderParallelismAndInterrupts(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		const config = `resource "holdfast_network" "n" {}` + "\n" + `resource "holdfast_router" "r" {}`
		c.Workspace(config).InOrder("holdfast_router.r", "holdfast_network.n").Apply().OK()
		c.Workspace(config).InOrder("holdfast_network.n", "holdfast_router.r").Apply().OK()
		Equal(t, "writes", writes(c), []string{"POST routers", "POST networks", "POST networks", "POST routers"})

		c.Add(faultproxy.Rule{Pattern: "POST /v2.0/networks", Fault: faultproxy.Delay(10 * time.Second)})
		w, started := c.Workspace(`resource "holdfast_network" "n" { count = 25 }`), time.Now()
		w.Copy(c).Apply().OK()
		Equal(t, "rounds of ten", int(time.Since(started)/(10*time.Second)), 3)
		w.Apply("-interrupt=15s").Exits(1)
		Equal(t, "objects and placeholders in the state", len(w.IDs()), 20)
	})
}
