package testbed

// ExtendedBase is what the kinds of Neutron's extensions build on.
const ExtendedBase = RoutedNetwork + `
resource "holdfast_port" "p" {
  count      = 4
  name       = "p${count.index}"
  network_id = holdfast_subnet.s.network_id
  fixed_ips  = [{ ip_address = "10.0.0.1${count.index}" }]
}
resource "holdfast_floating_ip" "f" {}
resource "holdfast_security_group" "g" { name = "g" }
resource "holdfast_network" "routed" { name = "routed" }
`

// ExtendedSite has every such kind. It takes an admin.
const ExtendedSite = ExtendedBase + ExtendedObjects + `
resource "holdfast_security_group_rule" "r" {
  security_group_id       = holdfast_security_group.g.id
  direction               = "ingress"
  remote_address_group_id = holdfast_address_group.x.id
}
`

// ExtendedObjects are one of each of those kinds, at the address TYPE.x.
const ExtendedObjects = `
resource "holdfast_address_group" "x" {
  name      = "x"
  addresses = ["192.0.2.7/24", "2001:DB8::/64"]
}
resource "holdfast_address_scope" "x" { name = "x" }
resource "holdfast_subnet_pool" "x" {
  name              = "x"
  prefixes          = ["10.8.0.0/24", "10.8.1.0/24", "10.9.0.0/24"]
  default_prefixlen = 26
  address_scope_id  = holdfast_address_scope.x.id
}
resource "holdfast_trunk" "x" {
  name           = "x"
  port_id        = holdfast_port.p[0].id
  sub_ports      = [{ port_id = holdfast_port.p[1].id, segmentation_id = 10 }]
  admin_state_up = false
}
resource "holdfast_port_forwarding" "x" {
  floating_ip_id      = holdfast_floating_ip.f.id
  protocol            = "TCP"
  external_port       = 2222
  internal_port_id    = holdfast_port.p[3].id
  internal_ip_address = holdfast_port.p[3].ipv4_addresses[0]
  internal_port       = 22
  description         = "ssh"
}
resource "holdfast_qos_policy" "x" { name = "x" }
resource "holdfast_qos_bandwidth_limit_rule" "x" {
  qos_policy_id = holdfast_qos_policy.x.id
  max_kbps      = 3000
}
resource "holdfast_qos_dscp_marking_rule" "x" {
  qos_policy_id = holdfast_qos_policy.x.id
  dscp_mark     = 26
}
resource "holdfast_qos_minimum_bandwidth_rule" "x" {
  qos_policy_id = holdfast_qos_policy.x.id
  min_kbps      = 100
}
resource "holdfast_network_segment" "x" {
  name         = "x"
  network_id   = holdfast_network.routed.id
  network_type = "vxlan"
}
resource "holdfast_share" "x" {
  object_type       = "address_group"
  object_id         = holdfast_address_group.x.id
  target_project_id = "other"
}
resource "holdfast_port_security_groups" "x" {
  port_id            = holdfast_port.p[2].id
  security_group_ids = [holdfast_security_group.g.id]
  enforce            = true
}
`
