data "holdfast_router" "app" {
  filter = { name = "edge" }
}
