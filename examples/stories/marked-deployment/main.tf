# One of several deployments in a project, with everything that it makes marked.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

variable "deployment" {
  description = "The deployment's name."
  type        = string
  default     = "blue"
}

provider "holdfast" {
  name_prefix  = "${var.deployment}-"
  default_tags = ["deployment=${var.deployment}"]
}

resource "holdfast_network" "app" {
  name = "app"
}

resource "holdfast_subnet" "app" {
  network_id = holdfast_network.app.id
  name       = "app"
  cidr       = "10.0.0.0/24"
}

resource "holdfast_floating_ip" "ingress" {
  description = "ingress"
}

data "holdfast_inventory" "ours" {
  filter     = { tags = ["deployment=${var.deployment}"] }
  depends_on = [holdfast_subnet.app, holdfast_floating_ip.ingress]
}

output "inventory" {
  value = [for object in data.holdfast_inventory.ours.objects : object.name]
}
