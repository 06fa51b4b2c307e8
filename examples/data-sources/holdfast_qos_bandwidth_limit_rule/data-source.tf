data "holdfast_qos_bandwidth_limit_rule" "gold" {
  filter = { qos_policy_id = holdfast_qos_policy.gold.id }
}
