data "holdfast_address_groups" "all" {
  filter = { name_prefix = "office" }
}
