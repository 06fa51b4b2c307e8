# A new subnet behind a router that someone else manages.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

variable "router_tags" {
  description = "Tags that only the router to use has."
  type        = set(string)
  default     = ["role=edge"]
}

resource "holdfast_existing_router" "edge" {
  filter = { tags = var.router_tags }
}

resource "holdfast_network" "app" {
  name = "app"
}

resource "holdfast_subnet" "app" {
  network_id = holdfast_network.app.id
  cidr       = "10.42.0.0/24"
}

resource "holdfast_router_interface" "app" {
  router_id = holdfast_existing_router.edge.id
  subnet_id = holdfast_subnet.app.id
}

output "egress_addresses" {
  value = holdfast_existing_router.edge.external_ips
}
