package testbed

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
