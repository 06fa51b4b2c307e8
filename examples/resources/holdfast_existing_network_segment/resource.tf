resource "holdfast_existing_network_segment" "rack2" {
  filter = { name = "rack2" }
}
