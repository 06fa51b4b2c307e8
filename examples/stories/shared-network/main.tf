# Ports on a network that another project shares with this one.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

variable "owner_project_id" {
  description = "The project that shares the network."
  type        = string
}

variable "ports" {
  description = "How many ports to make."
  type        = number
  default     = 2
}

# The owner keeps it apart from a network of ours with the same name.
resource "holdfast_existing_network" "services" {
  filter = { name = "services", project_id = var.owner_project_id }
}

resource "holdfast_port" "client" {
  count      = var.ports
  name       = "client-${count.index}"
  network_id = holdfast_existing_network.services.id
}
