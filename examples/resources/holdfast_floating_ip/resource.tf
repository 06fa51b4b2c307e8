resource "holdfast_floating_ip" "app" {
  external_network = "Ext-Net"
  description      = "ingress"
}
