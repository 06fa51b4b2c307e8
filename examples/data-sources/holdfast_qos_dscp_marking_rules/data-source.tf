data "holdfast_qos_dscp_marking_rules" "all" {
  filter = { qos_policy_id = holdfast_qos_policy.gold.id }
}
