terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}

resource "holdfast_network" "app" {
  name = "app"
}

resource "holdfast_subnet" "app" {
  network_id = holdfast_network.app.id
  cidr       = "10.0.0.0/24"
}
