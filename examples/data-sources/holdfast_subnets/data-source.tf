data "holdfast_subnets" "all" {
  filter = { tags = ["team=net"] }
}
