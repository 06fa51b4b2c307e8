resource "holdfast_existing_security_group" "app" {
  filter = { name = "app" }
}
