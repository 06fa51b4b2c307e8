# One OVHcloud vRack network across three regions, through either API.

terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

locals {
  # The regions share one layer 2 network, so each hands out its own part of the range.
  pools = {
    GRA11 = { start = "10.0.0.10", end = "10.0.0.79" }
    SBG7  = { start = "10.0.0.80", end = "10.0.0.149" }
    WAW1  = { start = "10.0.0.150", end = "10.0.0.219" }
  }
}

resource "holdfast_network" "backbone" {
  for_each = local.pools
  region   = each.key
  name     = "backbone"
  vlan_id  = 12
}

resource "holdfast_subnet" "backbone" {
  for_each         = local.pools
  region           = each.key
  network_id       = holdfast_network.backbone[each.key].id
  cidr             = "10.0.0.0/24"
  enable_gateway   = false
  allocation_pools = [each.value]
}
