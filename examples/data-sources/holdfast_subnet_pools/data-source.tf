data "holdfast_subnet_pools" "all" {
  filter = { ip_version = 4 }
}
