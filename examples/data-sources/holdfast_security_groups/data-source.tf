data "holdfast_security_groups" "all" {
  filter = { tags = ["team=net"] }
}
