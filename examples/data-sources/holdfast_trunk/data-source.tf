data "holdfast_trunk" "firewall" {
  filter = { name = "firewall" }
}
