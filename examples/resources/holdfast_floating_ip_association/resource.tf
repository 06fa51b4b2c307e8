resource "holdfast_floating_ip_association" "app" {
  floating_ip = holdfast_floating_ip.app.ip_address
  port_id     = holdfast_port.app.id
}
