resource "holdfast_existing_port" "app" {
  filter = { name = "app" }
}
