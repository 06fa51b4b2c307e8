resource "holdfast_port" "firewall" {
  for_each   = toset(["parent", "inside"])
  name       = "firewall-${each.key}"
  network_id = holdfast_subnet.app.network_id
}

resource "holdfast_trunk" "firewall" {
  name      = "firewall"
  port_id   = holdfast_port.firewall["parent"].id
  sub_ports = [{ port_id = holdfast_port.firewall["inside"].id, segmentation_id = 10 }]
}
