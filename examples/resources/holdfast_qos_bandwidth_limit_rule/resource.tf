resource "holdfast_qos_bandwidth_limit_rule" "gold" {
  qos_policy_id = holdfast_qos_policy.gold.id
  max_kbps      = 100000
}
