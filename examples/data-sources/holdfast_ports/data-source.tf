data "holdfast_ports" "all" {
  filter = { tags = ["team=net"] }
}
