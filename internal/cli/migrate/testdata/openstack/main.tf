terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  region = "GRA11"
}

provider "openstack" {
  alias  = "second"
  region = "SBG7"
}

data "openstack_networking_network_v2" "external" {
  name = "Ext-Net"
}

module "site" {
  source   = "./site"
  for_each = { web = "10.1.0.0/24", "db \"1\"" = "10.2.0.0/24" }
  name     = each.key
  cidr     = each.value
}

# The way out, for both sites.
resource "openstack_networking_router_v2" "edge" {
  name                = "edge"
  external_network_id = data.openstack_networking_network_v2.external.id
  tags                = ["edge"]
  timeouts {
    delete = "5m"
  }
}

resource "openstack_networking_router_interface_v2" "site" {
  for_each  = module.site
  router_id = openstack_networking_router_v2.edge.id
  subnet_id = each.value.subnet_id
}

resource "openstack_networking_router_route_v2" "vpn" {
  router_id        = openstack_networking_router_interface_v2.site["web"].router_id
  destination_cidr = "192.168.0.0/16"
  next_hop         = "10.1.0.9"
}

resource "openstack_networking_secgroup_v2" "web" {
  name                 = "web"
  delete_default_rules = true
}

resource "openstack_networking_secgroup_rule_v2" "web" {
  for_each          = toset(["80", "443"])
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = each.key
  port_range_max    = each.key
  remote_ip_prefix  = "0.0.0.0/0"
}

resource "openstack_networking_secgroup_rule_v2" "out" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "egress"
  ethertype         = "IPv6"
}

resource "openstack_networking_port_v2" "web" {
  count              = 2
  name               = "web-${count.index}"
  network_id         = module.site["web"].network_id
  security_group_ids = [openstack_networking_secgroup_v2.web.id]
  fixed_ip {
    subnet_id = openstack_networking_router_interface_v2.site["web"].subnet_id
  }
  dynamic "allowed_address_pairs" {
    for_each = ["10.1.0.50", "10.244.0.0/16"]
    content {
      ip_address = allowed_address_pairs.value
    }
  }
}

resource "openstack_networking_floatingip_v2" "web" {
  count = 2
  pool  = "Ext-Net"
}

resource "openstack_networking_floatingip_associate_v2" "web" {
  count       = 2
  floating_ip = openstack_networking_floatingip_v2.web[count.index].address
  port_id     = openstack_networking_port_v2.web[count.index].id
}

resource "openstack_networking_network_v2" "backup" {
  provider = openstack.second
  name     = "backup"
}

resource "openstack_networking_rbac_policy_v2" "backup" {
  provider      = openstack.second
  action        = "access_as_shared"
  object_type   = "network"
  object_id     = openstack_networking_network_v2.backup.id
  target_tenant = "0123456789abcdef0123456789abcdef"
}

output "addresses" {
  value = [openstack_networking_floatingip_v2.web[*].address, [for port in openstack_networking_port_v2.web : port.all_fixed_ips[0]]]
}
