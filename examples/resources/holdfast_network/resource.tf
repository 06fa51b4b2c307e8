resource "holdfast_network" "app" {
  name = "app"
  tags = ["tier=app"]
}
