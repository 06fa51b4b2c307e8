resource "holdfast_existing_router" "app" {
  filter = { name = "edge" }
}
