data "holdfast_port" "app" {
  filter = { name = "app" }
}
