data "holdfast_floating_ips" "all" {
  filter = { tags = ["team=net"] }
}
