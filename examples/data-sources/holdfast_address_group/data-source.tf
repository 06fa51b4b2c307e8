data "holdfast_address_group" "offices" {
  filter = { name = "offices" }
}
