data "holdfast_routers" "all" {
  filter = { tags = ["team=net"] }
}
