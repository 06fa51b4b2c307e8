data "holdfast_security_group_rules" "all" {
  filter = { direction = "ingress" }
}
