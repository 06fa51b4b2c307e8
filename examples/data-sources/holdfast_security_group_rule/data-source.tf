data "holdfast_security_group_rule" "app" {
  filter = { direction = "ingress", port_range_min = 443 }
}
