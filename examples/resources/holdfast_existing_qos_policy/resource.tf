resource "holdfast_existing_qos_policy" "gold" {
  filter = { name = "gold" }
}
