# The whole network of a Kubernetes cluster. Its instances and load balancer take the outputs.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

variable "api_address" {
  description = "A floating IP that was reserved beforehand, and that DNS already points to."
  type        = string
}

variable "admin_cidr" {
  description = "Where administrators connect from."
  type        = string
  default     = "192.0.2.0/24"
}

provider "holdfast" {
  name_prefix  = "k8s-"
  default_tags = ["cluster=k8s"]
}

resource "holdfast_network" "cluster" {
  name = "cluster"
}

resource "holdfast_subnet" "v4" {
  network_id       = holdfast_network.cluster.id
  name             = "v4"
  cidr             = "10.20.0.0/24"
  dns_nameservers  = ["9.9.9.9", "149.112.112.112"]
  allocation_pools = [{ start = "10.20.0.100", end = "10.20.0.250" }]
}

resource "holdfast_subnet" "v6" {
  network_id        = holdfast_network.cluster.id
  name              = "v6"
  cidr              = "fd00:20::/64"
  ipv6_address_mode = "slaac"
  ipv6_ra_mode      = "slaac"
}

resource "holdfast_router" "edge" {
  name             = "edge"
  external_network = "Ext-Net"
}

resource "holdfast_router_interface" "this" {
  for_each  = { v4 = holdfast_subnet.v4.id, v6 = holdfast_subnet.v6.id }
  router_id = holdfast_router.edge.id
  subnet_id = each.value
}

resource "holdfast_security_group" "this" {
  for_each             = toset(["bastion", "control", "worker"])
  name                 = each.key
  delete_default_rules = true
}

locals {
  # "from" is a group; a rule with neither that nor a CIDR is open to all.
  ingress = {
    bastion_ssh     = { group = "bastion", protocol = "tcp", ports = [22, 22], cidr = var.admin_cidr }
    bastion_ping    = { group = "bastion", protocol = "icmp", ports = [8, 0], cidr = var.admin_cidr }
    control_ssh     = { group = "control", protocol = "tcp", ports = [22, 22], from = "bastion" }
    control_api     = { group = "control", protocol = "tcp", ports = [6443, 6443] }
    control_etcd    = { group = "control", protocol = "tcp", ports = [2379, 2380], from = "control" }
    control_vrrp    = { group = "control", protocol = "vrrp", from = "control" }
    control_kubelet = { group = "control", protocol = "tcp", ports = [10250, 10250], from = "control" }
    control_overlay = { group = "control", protocol = "udp", ports = [8472, 8472], from = "worker" }
    control_icmp6   = { group = "control", protocol = "ipv6-icmp", cidr = "::/0" }
    worker_ssh      = { group = "worker", protocol = "tcp", ports = [22, 22], from = "bastion" }
    worker_peers    = { group = "worker", from = "worker" }
    worker_kubelet  = { group = "worker", protocol = "tcp", ports = [10250, 10250], from = "control" }
    worker_overlay  = { group = "worker", protocol = "udp", ports = [8472, 8472], from = "control" }
    worker_services = { group = "worker", protocol = "tcp", ports = [30000, 32767], cidr = "10.20.0.0/24" }
    worker_icmp6    = { group = "worker", protocol = "ipv6-icmp", cidr = "::/0" }
  }
  pod_cidr    = "10.244.0.0/16"
  api_virtual = "10.20.0.10"
}

resource "holdfast_security_group_rule" "ingress" {
  for_each          = local.ingress
  security_group_id = holdfast_security_group.this[each.value.group].id
  direction         = "ingress"
  protocol          = try(each.value.protocol, null)
  port_range_min    = try(each.value.ports[0], null)
  port_range_max    = try(each.value.ports[1], null)
  remote_ip_prefix  = try(each.value.cidr, null)
  remote_group_id   = can(each.value.from) ? holdfast_security_group.this[each.value.from].id : null
}

resource "holdfast_security_group_rule" "egress" {
  for_each = { for pair in setproduct(keys(holdfast_security_group.this), ["IPv4", "IPv6"]) : join("_", pair) => pair }

  security_group_id = holdfast_security_group.this[each.value[0]].id
  direction         = "egress"
  ethertype         = each.value[1]
}

resource "holdfast_port" "bastion" {
  name               = "bastion"
  network_id         = holdfast_network.cluster.id
  fixed_ips          = [{ subnet_id = holdfast_subnet.v4.id }]
  security_group_ids = [holdfast_security_group.this["bastion"].id]
}

# Holds the address that the control nodes pass around with VRRP.
resource "holdfast_port" "api" {
  name               = "api"
  network_id         = holdfast_network.cluster.id
  fixed_ips          = [{ subnet_id = holdfast_subnet.v4.id, ip_address = local.api_virtual }]
  security_group_ids = []
}

resource "holdfast_port" "control" {
  count                 = 3
  name                  = "control-${count.index}"
  network_id            = holdfast_network.cluster.id
  fixed_ips             = [{ subnet_id = holdfast_subnet.v4.id }, { subnet_id = holdfast_subnet.v6.id }]
  security_group_ids    = [holdfast_security_group.this["control"].id]
  allowed_address_pairs = [{ ip_address = local.api_virtual }, { ip_address = local.pod_cidr }]
}

resource "holdfast_port" "worker" {
  count                 = 6
  name                  = "worker-${count.index}"
  network_id            = holdfast_network.cluster.id
  fixed_ips             = [{ subnet_id = holdfast_subnet.v4.id }, { subnet_id = holdfast_subnet.v6.id }]
  security_group_ids    = [holdfast_security_group.this["worker"].id]
  allowed_address_pairs = [{ ip_address = local.pod_cidr }]
}

# A VPN gateway forwards traffic of any source.
resource "holdfast_port" "vpn" {
  name                  = "vpn"
  network_id            = holdfast_network.cluster.id
  fixed_ips             = [{ subnet_id = holdfast_subnet.v4.id }]
  port_security_enabled = false
}

resource "holdfast_floating_ip" "this" {
  for_each    = { bastion = holdfast_port.bastion.id, vpn = holdfast_port.vpn.id }
  description = each.key
  port_id     = each.value
}

resource "holdfast_floating_ip_association" "api" {
  floating_ip = var.api_address
  port_id     = holdfast_port.api.id
}

output "instance_ports" {
  value = {
    for port in concat([holdfast_port.bastion, holdfast_port.vpn], holdfast_port.control, holdfast_port.worker) : port.name => port.id
  }
}

output "load_balancer" {
  value = {
    subnet_id = holdfast_subnet.v4.id
    members   = [for port in holdfast_port.worker : port.ipv4_addresses[0]]
  }
}

output "bastion_address" {
  value = holdfast_floating_ip.this["bastion"].ip_address
}
