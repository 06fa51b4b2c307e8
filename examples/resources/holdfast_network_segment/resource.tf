resource "holdfast_network" "routed" {
  name = "routed"
}

resource "holdfast_network_segment" "rack2" {
  name         = "rack2"
  network_id   = holdfast_network.routed.id
  network_type = "vxlan"
}
