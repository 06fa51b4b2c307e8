data "holdfast_trunks" "all" {
  filter = { tags = ["team=net"] }
}
