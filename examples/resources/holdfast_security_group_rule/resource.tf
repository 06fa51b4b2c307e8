resource "holdfast_security_group_rule" "app" {
  security_group_id = holdfast_security_group.app.id
  direction         = "ingress"
  protocol          = "tcp"
  port_range_min    = 443
  port_range_max    = 443
}
