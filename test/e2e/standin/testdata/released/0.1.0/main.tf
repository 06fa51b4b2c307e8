provider "holdfast" {
  name_prefix  = "p-"
  default_tags = ["team=net"]
}
resource "holdfast_existing_network" "pin" { filter = { external = true } }
resource "holdfast_existing_subnet" "pin" { filter = { id = holdfast_subnet.GRA11.id } }
resource "holdfast_existing_router" "pin" { filter = { id = holdfast_router_route.GRA11.router_id } }
resource "holdfast_existing_port" "pin" { filter = { id = holdfast_port.GRA11.id } }
resource "holdfast_existing_floating_ip" "pin" { filter = { id = holdfast_floating_ip_association.GRA11.id } }
resource "holdfast_existing_security_group" "pin" { filter = { id = holdfast_security_group_rule.GRA11.security_group_id } }
resource "holdfast_existing_security_group_rule" "pin" { filter = { id = holdfast_security_group_rule.GRA11.id } }

resource "holdfast_network" "GRA11" {
  region = "GRA11"
  name   = "site"
}
resource "holdfast_subnet" "GRA11" {
  region           = "GRA11"
  network_id       = holdfast_network.GRA11.id
  name             = "site"
  cidr             = "10.1.0.0/24"
  dns_nameservers  = ["9.9.9.9", "1.1.1.1"]
  allocation_pools = [{ start = "10.1.0.100", end = "10.1.0.200" }]
}
resource "holdfast_router" "GRA11" {
  region           = "GRA11"
  name             = "site"
  external_network = "Ext-Net"
}
resource "holdfast_router_interface" "GRA11" {
  region    = "GRA11"
  router_id = holdfast_router.GRA11.id
  subnet_id = holdfast_subnet.GRA11.id
}
resource "holdfast_floating_ip" "GRA11" {
  region      = "GRA11"
  description = "site"
}

resource "holdfast_subnet" "GRA11_v6" {
  region            = "GRA11"
  network_id        = holdfast_network.GRA11.id
  name              = "six"
  cidr              = "2001:DB8:0:0::/64"
  ipv6_address_mode = "slaac"
  ipv6_ra_mode      = "slaac"
}
resource "holdfast_router_interface" "GRA11_v6" {
  region    = "GRA11"
  router_id = holdfast_router.GRA11.id
  subnet_id = holdfast_subnet.GRA11_v6.id
}
resource "holdfast_router_route" "GRA11" {
  region      = "GRA11"
  router_id   = holdfast_router.GRA11.id
  destination = "10.9.0.0/24"
  next_hop    = cidrhost(holdfast_subnet.GRA11.cidr, 9)
}
resource "holdfast_security_group" "GRA11" {
  region = "GRA11"
  name   = "site"
}
resource "holdfast_security_group_rule" "GRA11" {
  region            = "GRA11"
  security_group_id = holdfast_security_group.GRA11.id
  direction         = "ingress"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
}
resource "holdfast_port" "GRA11" {
  region             = "GRA11"
  network_id         = holdfast_network.GRA11.id
  name               = "site"
  fixed_ips          = [{ subnet_id = holdfast_subnet.GRA11.id }]
  security_group_ids = [holdfast_security_group.GRA11.id]
}
resource "holdfast_port" "GRA11_b" {
  region     = "GRA11"
  network_id = holdfast_network.GRA11.id
  name       = "second"
  fixed_ips  = [{ subnet_id = holdfast_subnet.GRA11.id, ip_address = "10.1.0.20" }]
}
resource "holdfast_floating_ip" "GRA11_b" {
  region           = "GRA11"
  external_network = "Ext-Net"
  port_id          = holdfast_port.GRA11_b.id
}
resource "holdfast_floating_ip_association" "GRA11" {
  region      = "GRA11"
  floating_ip = holdfast_floating_ip.GRA11.ip_address
  port_id     = holdfast_port.GRA11.id
}
resource "holdfast_network_share" "GRA11" {
  region            = "GRA11"
  network_id        = holdfast_network.GRA11.id
  target_project_id = "0123456789abcdef0123456789abcdef"
}
