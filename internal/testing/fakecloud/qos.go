package fakecloud

type qosPolicy struct {
	record
	Shared  bool `json:"shared"`
	Default bool `json:"is_default"`
}

var qosPolicies = &table[qosPolicy]{
	path: "qos/policies", singular: "policy", missing: "QosPolicyNotFound", extension: "qos",
	mutable: "name description shared is_default",
	save: func(_ *region, who caller, _, _ *qosPolicy, _ attributes) *refusal {
		if !who.admin {
			return forbidden("create_policy")
		}
		return nil
	},
	lent: func(_ *region, _ caller, p *qosPolicy) bool { return p.Shared },
}

// addGatewayPolicies adds the policies that OVHcloud shares with every project, one for each size of gateway.
func (r *region) addGatewayPolicies() {
	operator := caller{hexID(), true}
	for _, name := range []string{"small_router", "medium_router", "large_router"} {
		policy, _ := qosPolicies.create(r, operator, attributes{"name": name, "shared": true})
		r.policies[name] = policy.ID
	}
}
