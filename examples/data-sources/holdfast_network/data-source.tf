data "holdfast_network" "app" {
  filter = { name = "app" }
}
