resource "holdfast_existing_trunk" "firewall" {
  filter = { name = "firewall" }
}
