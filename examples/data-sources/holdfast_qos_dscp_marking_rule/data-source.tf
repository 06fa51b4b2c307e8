data "holdfast_qos_dscp_marking_rule" "gold" {
  filter = { qos_policy_id = holdfast_qos_policy.gold.id }
}
