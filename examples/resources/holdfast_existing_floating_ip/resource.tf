resource "holdfast_existing_floating_ip" "app" {
  filter = { description = "ingress" }
}
