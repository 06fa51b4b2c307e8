data "holdfast_networks" "all" {
  filter = { tags = ["team=net"] }
}
