data "holdfast_network_segments" "all" {
  filter = { network_id = holdfast_network.routed.id }
}
