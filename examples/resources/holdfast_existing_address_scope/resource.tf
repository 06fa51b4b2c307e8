resource "holdfast_existing_address_scope" "company" {
  filter = { name = "company" }
}
