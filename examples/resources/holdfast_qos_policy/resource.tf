resource "holdfast_qos_policy" "gold" {
  name = "gold"
}
