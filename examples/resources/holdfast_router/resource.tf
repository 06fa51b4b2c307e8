resource "holdfast_router" "app" {
  name             = "edge"
  external_network = "Ext-Net"
}
