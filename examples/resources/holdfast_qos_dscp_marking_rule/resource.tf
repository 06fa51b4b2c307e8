resource "holdfast_qos_dscp_marking_rule" "gold" {
  qos_policy_id = holdfast_qos_policy.gold.id
  dscp_mark     = 26
}
