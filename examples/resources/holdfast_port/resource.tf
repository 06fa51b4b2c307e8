resource "holdfast_port" "app" {
  network_id         = holdfast_network.app.id
  name               = "app"
  fixed_ips          = [{ subnet_id = holdfast_subnet.app.id }]
  security_group_ids = [holdfast_security_group.app.id]
}
