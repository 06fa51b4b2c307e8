terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "name" {}
variable "cidr" {}

resource "openstack_networking_network_v2" "this" {
  name           = var.name
  admin_state_up = true
}

resource "openstack_networking_subnet_v2" "this" {
  network_id      = openstack_networking_network_v2.this.id
  cidr            = var.cidr
  dns_nameservers = ["9.9.9.9"] # no logs
  no_gateway      = false
  allocation_pool {
    start = cidrhost(var.cidr, 100)
    end   = cidrhost(var.cidr, 200)
  }
}

resource "openstack_networking_subnet_route_v2" "office" {
  subnet_id        = openstack_networking_subnet_v2.this.id
  destination_cidr = "172.16.0.0/12"
  next_hop         = cidrhost(openstack_networking_subnet_v2.this.cidr, 5)
}

output "network_id" {
  value = openstack_networking_subnet_v2.this.network_id
}

output "subnet_id" {
  value = openstack_networking_subnet_v2.this.id
}
