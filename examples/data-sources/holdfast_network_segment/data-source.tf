data "holdfast_network_segment" "rack2" {
  filter = { name = "rack2" }
}
