data "holdfast_address_scope" "company" {
  filter = { name = "company" }
}
