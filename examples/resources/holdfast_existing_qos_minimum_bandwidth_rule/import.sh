# Any ID of holdfast_qos_minimum_bandwidth_rule. The filter becomes { id = "<its UUID>" }.
tofu import holdfast_existing_qos_minimum_bandwidth_rule.gold GRA11/3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d
