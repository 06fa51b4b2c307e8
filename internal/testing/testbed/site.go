package testbed

import (
	"strings"
)

// CommonSite has every kind that both APIs have. Its names end in the region.
const CommonSite = `
resource "holdfast_network" "REGION" {
  region = "REGION"
  name   = "site"
}
resource "holdfast_subnet" "REGION" {
  region           = "REGION"
  network_id       = holdfast_network.REGION.id
  name             = "site"
  cidr             = "10.1.0.0/24"
  dns_nameservers  = ["9.9.9.9", "1.1.1.1"]
  allocation_pools = [{ start = "10.1.0.100", end = "10.1.0.200" }]
}
resource "holdfast_router" "REGION" {
  region           = "REGION"
  name             = "site"
  external_network = "Ext-Net"
}
resource "holdfast_router_interface" "REGION" {
  region    = "REGION"
  router_id = holdfast_router.REGION.id
  subnet_id = holdfast_subnet.REGION.id
}
resource "holdfast_floating_ip" "REGION" {
  region      = "REGION"
  description = "site"
}
`

// NeutronSite is CommonSite with every other kind. It has no depends_on, so it has ordering races.
const NeutronSite = CommonSite + `
resource "holdfast_subnet" "REGION_v6" {
  region            = "REGION"
  network_id        = holdfast_network.REGION.id
  name              = "six"
  cidr              = "2001:DB8:0:0::/64"
  ipv6_address_mode = "slaac"
  ipv6_ra_mode      = "slaac"
}
resource "holdfast_router_interface" "REGION_v6" {
  region    = "REGION"
  router_id = holdfast_router.REGION.id
  subnet_id = holdfast_subnet.REGION_v6.id
}
resource "holdfast_router_route" "REGION" {
  region      = "REGION"
  router_id   = holdfast_router.REGION.id
  destination = "10.9.0.0/24"
  next_hop    = cidrhost(holdfast_subnet.REGION.cidr, 9)
}
resource "holdfast_security_group" "REGION" {
  region = "REGION"
  name   = "site"
}
resource "holdfast_security_group_rule" "REGION" {
  region            = "REGION"
  security_group_id = holdfast_security_group.REGION.id
  direction         = "ingress"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
}
resource "holdfast_port" "REGION" {
  region             = "REGION"
  network_id         = holdfast_network.REGION.id
  name               = "site"
  fixed_ips          = [{ subnet_id = holdfast_subnet.REGION.id }]
  security_group_ids = [holdfast_security_group.REGION.id]
}
resource "holdfast_port" "REGION_b" {
  region     = "REGION"
  network_id = holdfast_network.REGION.id
  name       = "second"
  fixed_ips  = [{ subnet_id = holdfast_subnet.REGION.id, ip_address = "10.1.0.20" }]
}
resource "holdfast_floating_ip" "REGION_b" {
  region           = "REGION"
  external_network = "Ext-Net"
  port_id          = holdfast_port.REGION_b.id
}
resource "holdfast_floating_ip_association" "REGION" {
  region      = "REGION"
  floating_ip = holdfast_floating_ip.REGION.ip_address
  port_id     = holdfast_port.REGION.id
}
resource "holdfast_network_share" "REGION" {
  region            = "REGION"
  network_id        = holdfast_network.REGION.id
  target_project_id = "0123456789abcdef0123456789abcdef"
}
`

// NeutronCensus is what NeutronSite makes in one region.
var NeutronCensus = map[string]int{
	"networks": 1, "subnets": 2, "ports": 4, "routers": 1, "floatingips": 2, "rbac-policies": 1, "security-groups": 1, "security-group-rules": 3,
}

// In is a site in each of the regions.
func In(site string, regions ...string) string {
	var config strings.Builder
	for _, region := range regions {
		config.WriteString(strings.ReplaceAll(site, "REGION", region))
	}
	return config.String()
}

// SmallNetwork is the start of many stories.
const SmallNetwork = `
resource "holdfast_network" "n" { name = "n" }
resource "holdfast_subnet" "s" {
  network_id = holdfast_network.n.id
  cidr       = "10.0.0.0/24"
  # subnet
}
`

// RoutedNetwork is SmallNetwork behind a router.
const RoutedNetwork = SmallNetwork + `
resource "holdfast_router" "r" {
  external_network = "Ext-Net"
  # router
}
resource "holdfast_router_interface" "i" {
  router_id = holdfast_router.r.id
  subnet_id = holdfast_subnet.s.id
  # interface
}
`
