resource "holdfast_subnet" "app" {
  network_id       = holdfast_network.app.id
  name             = "app"
  cidr             = "10.0.0.0/24"
  dns_nameservers  = ["9.9.9.9"]
  allocation_pools = [{ start = "10.0.0.100", end = "10.0.0.200" }]
}
