data "holdfast_qos_policy" "gold" {
  filter = { name = "gold" }
}
