data "holdfast_security_group" "app" {
  filter = { name = "app" }
}
