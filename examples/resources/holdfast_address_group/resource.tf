resource "holdfast_address_group" "offices" {
  name      = "offices"
  addresses = ["192.0.2.0/24", "198.51.100.7/32"]
}

resource "holdfast_security_group_rule" "offices" {
  security_group_id       = holdfast_security_group.offices.id
  direction               = "ingress"
  remote_address_group_id = holdfast_address_group.offices.id
}

resource "holdfast_security_group" "offices" {
  name = "offices"
}
