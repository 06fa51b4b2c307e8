package neutron

import (
	"cmp"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

type wireRule struct {
	wireMeta
	GroupID              string `json:"security_group_id,omitzero"`
	Direction            string `json:"direction,omitzero"`
	EtherType            string `json:"ethertype,omitzero"`
	Protocol             string `json:"protocol,omitzero"`
	PortMin              *int64 `json:"port_range_min,omitzero"`
	PortMax              *int64 `json:"port_range_max,omitzero"`
	RemotePrefix         string `json:"remote_ip_prefix,omitzero"`
	RemoteGroupID        string `json:"remote_group_id,omitzero"`
	RemoteAddressGroupID string `json:"remote_address_group_id,omitzero"`
}

// base leaves out the empty tags that a rule shows within its group, and not by itself.
func (w wireRule) base() wireMeta {
	w.Tags = texts{}
	return w.wireMeta
}

func (api *API) ruleStore() collection[cloud.Rule, wireRule] {
	return collection[cloud.Rule, wireRule]{
		api: api, path: "security-group-rules", singular: "security_group_rule", missing: "SecurityGroupRuleNotFound",
		parent: "security_group_id", unnamed: true, fromWire: ruleFromWire, toWire: ruleToWire,
	}
}

// ruleFromWire spells out what Neutron leaves null, since a null in the state equals no configured value.
func ruleFromWire(w wireRule) cloud.Rule {
	rule := cloud.Rule{
		GroupID: w.GroupID, Direction: w.Direction, EtherType: w.EtherType, Protocol: cmp.Or(w.Protocol, cloud.AnyProtocol),
		PortMin: cloud.Given(w.PortMin), PortMax: cloud.Given(w.PortMax),
		RemotePrefix: w.RemotePrefix, RemoteGroupID: w.RemoteGroupID, RemoteAddressGroupID: w.RemoteAddressGroupID,
	}
	return rule.SpeltOut()
}

func ruleToWire(r cloud.Rule) wireRule {
	w := wireRule{
		wireMeta: labels(r.Meta), GroupID: r.GroupID, Direction: r.Direction, EtherType: r.EtherType,
		RemoteGroupID: r.RemoteGroupID, RemoteAddressGroupID: r.RemoteAddressGroupID,
	}
	if !cloud.IsProtocol(r.Protocol, cloud.AnyProtocol) {
		w.Protocol = strings.ToLower(r.Protocol)
	}
	if cloud.Prefix(r.RemotePrefix).Bits() > 0 {
		w.RemotePrefix = r.RemotePrefix
	}
	if r.PortMin.Set {
		w.PortMin = &r.PortMin.Value
	}
	if r.PortMax.Set {
		w.PortMax = &r.PortMax.Value
	}
	return w
}
