resource "holdfast_qos_minimum_bandwidth_rule" "gold" {
  qos_policy_id = holdfast_qos_policy.gold.id
  min_kbps      = 10000
}
