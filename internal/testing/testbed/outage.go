package testbed

import (
	"fmt"
	"testing"
)

// Pins looks up a site in GRA11 in each pinned way, and checks that region's health.
const Pins = `
resource "holdfast_existing_network" "pin" { filter = { id = holdfast_network.GRA11.id } }
resource "holdfast_existing_subnet" "pin" { filter = { id = holdfast_router_interface.GRA11.subnet_id } }
resource "holdfast_existing_router" "pin" { filter = { id = holdfast_router_interface.GRA11.router_id } }
check "regions" {
  data "holdfast_regions" "ours" { regions = ["GRA11"] }
  assert {
    condition     = length(data.holdfast_regions.ours.unhealthy) == 0
    error_message = "Unhealthy: ${join(", ", data.holdfast_regions.ours.unhealthy)}"
  }
}
`

// Outage is one way in which GRA11 can fail.
type Outage struct {
	Name string
	// Cause is part of the warning.
	Cause string
	Start func(c *Cloud)
	// End is needed if healing the proxy is not enough.
	End func(c *Cloud)
}

// Survives is the outage suite's one story. The site is applied, is in GRA11 and holds [Pins].
func Survives(t *testing.T, site *Workspace, c *Cloud, outage Outage) {
	t.Helper()
	w := site.Copy(c)
	before, census := w.IDs(), c.Hand(GRA).Census()
	w.Configure(w.Read("main.tf") + fmt.Sprintf("resource \"holdfast_network\" \"elsewhere\" {\n region = %q\n name = %q\n}\n", SBG, outage.Name))
	outage.Start(c)

	lookups := c.Workspace(`data "holdfast_networks" "all" { filter = { id = %q } }
		data "holdfast_subnets" "all" { filter = { network_id = %[1]q } }`, before["holdfast_network.GRA11"])
	looked := make(chan *Result, 1)
	go func() { looked <- lookups.Plan() }()

	c.Drain()
	applied := w.Apply().OK().Does("holdfast_network.elsewhere", "create").Warns("Region GRA11 is unverified", outage.Cause, "Unhealthy: GRA11")
	for address, id := range before {
		Equal(t, "ID of "+address, w.IDs()[address], id)
		Contains(t, applied.Warnings, "["+address+"] Region GRA11 is unverified")
	}
	for _, request := range Sent(c.Drain(), "WRITE", "") {
		Lacks(t, request.Region+request.Body, GRA)
	}
	(<-looked).Fails("holdfast_networks", "holdfast_subnets", GRA)

	if c.Heal(); outage.End != nil {
		outage.End(c)
	}
	w.Plan().Quiet().DoesNothing() // with a data source in a check block, the CLI's exit code is 2 even so
	Equal(t, "objects in GRA11", c.Hand(GRA).Census(), census)
}
