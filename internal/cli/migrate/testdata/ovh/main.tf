terraform {
  required_providers {
    ovh = { source = "ovh/ovh" }
  }
}

variable "project" {}

locals {
  pools = {
    GRA11 = ["10.0.0.10", "10.0.0.79"]
    SBG7  = ["10.0.0.80", "10.0.0.149"]
    WAW1  = ["10.0.0.150", "10.0.0.219"]
  }
}

resource "ovh_cloud_project_network_private" "backbone" {
  service_name = var.project
  name         = "backbone"
  vlan_id      = 12
  regions      = keys(local.pools)
}

resource "ovh_cloud_project_network_private_subnet" "backbone" {
  for_each     = local.pools
  service_name = var.project
  network_id   = ovh_cloud_project_network_private.backbone.id
  region       = each.key
  network      = "10.0.0.0/24"
  start        = each.value[0]
  end          = each.value[1]
  no_gateway   = each.key != "GRA11"
}

resource "ovh_cloud_project_gateway" "edge" {
  service_name = var.project
  region       = "GRA11"
  name         = "edge"
  model        = "m"
  network_id   = ovh_cloud_project_network_private.backbone.regions_openstack_ids["GRA11"]
  subnet_id    = ovh_cloud_project_network_private_subnet.backbone["GRA11"].id
}

output "network" {
  value = ovh_cloud_project_network_private.backbone.id
}
