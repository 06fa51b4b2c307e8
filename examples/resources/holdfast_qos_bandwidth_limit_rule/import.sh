# Any one of these. An import block takes the same IDs.
tofu import holdfast_qos_bandwidth_limit_rule.gold 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_qos_bandwidth_limit_rule.gold GRA11/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_qos_bandwidth_limit_rule.gold 7c1d9e2f-3a4b-4c5d-8e6f-1a2b3c4d5e6f/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
tofu import holdfast_qos_bandwidth_limit_rule.gold GRA11/gold/egress
