resource "holdfast_existing_address_group" "offices" {
  filter = { name = "offices" }
}
