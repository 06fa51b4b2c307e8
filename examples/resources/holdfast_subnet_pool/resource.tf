resource "holdfast_subnet_pool" "teams" {
  name              = "teams"
  prefixes          = ["10.64.0.0/16"]
  default_prefixlen = 24
  address_scope_id  = holdfast_address_scope.company.id
}
