data "holdfast_qos_minimum_bandwidth_rule" "gold" {
  filter = { qos_policy_id = holdfast_qos_policy.gold.id }
}
