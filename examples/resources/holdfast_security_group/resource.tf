resource "holdfast_security_group" "app" {
  name                 = "app"
  delete_default_rules = true
}
