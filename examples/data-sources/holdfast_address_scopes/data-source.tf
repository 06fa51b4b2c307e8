data "holdfast_address_scopes" "all" {
  filter = { ip_version = 4 }
}
