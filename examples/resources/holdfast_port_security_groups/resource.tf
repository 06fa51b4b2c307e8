# The port is usually another service's, such as a load balancer's vip_port_id.
resource "holdfast_port_security_groups" "bastion" {
  port_id            = holdfast_port.bastion.id
  security_group_ids = [holdfast_security_group.offices.id]
}
