resource "holdfast_address_scope" "company" {
  name = "company"
}
