resource "holdfast_floating_ip" "bastion" {
  description = "bastion"
}

resource "holdfast_port" "bastion" {
  name       = "bastion"
  network_id = holdfast_subnet.app.network_id
}

resource "holdfast_port_forwarding" "ssh" {
  floating_ip_id      = holdfast_floating_ip.bastion.id
  protocol            = "tcp"
  external_port       = 2222
  internal_port_id    = holdfast_port.bastion.id
  internal_ip_address = holdfast_port.bastion.ipv4_addresses[0]
  internal_port       = 22
}
