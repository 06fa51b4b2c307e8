resource "holdfast_existing_network" "app" {
  filter = { name = "app" }
}
