data "holdfast_floating_ip" "app" {
  filter = { description = "ingress" }
}
