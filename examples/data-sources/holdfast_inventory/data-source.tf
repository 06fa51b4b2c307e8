data "holdfast_inventory" "ours" {
  filter = { tags = ["team=net"] }
}
