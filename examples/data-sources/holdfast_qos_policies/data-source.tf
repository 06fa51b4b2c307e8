data "holdfast_qos_policies" "all" {
  filter = { tags = ["team=net"] }
}
