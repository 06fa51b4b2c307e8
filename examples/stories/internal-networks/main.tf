# Ports on existing internal networks. No router, external network or floating IP is involved.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

variable "subnets" {
  description = "The names of the existing subnets to put a port on."
  type        = set(string)
  default     = ["frontend", "backend"]
}

resource "holdfast_existing_subnet" "this" {
  for_each = var.subnets
  filter   = { name = each.key, ip_version = 4 }
}

resource "holdfast_existing_network" "this" {
  for_each = holdfast_existing_subnet.this
  filter   = { id = each.value.network_uuid, external = false }
}

resource "holdfast_port" "app" {
  for_each   = holdfast_existing_subnet.this
  name       = "app-${each.key}"
  network_id = holdfast_existing_network.this[each.key].id
  fixed_ips  = [{ subnet_id = each.value.id }]
}

output "addresses" {
  value = { for name, port in holdfast_port.app : name => port.ipv4_addresses[0] }
}
