package peer

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

var openStackSecurity = []Type{
	{Name: "secgroup", Kind: cloud.KindSecurityGroup, Attributes: slices.Concat(
		tenant, tagged, same("name", "stateful", "delete_default_rules"), zeroIsUnset("description"),
	)},
	{Name: "secgroup_rule", Kind: cloud.KindRule, adjust: adjusting(spellOut), Attributes: slices.Concat(
		tenant,
		same("security_group_id", "description", "direction", "ethertype", "protocol", "remote_ip_prefix", "remote_group_id", "remote_address_group_id"),
		zeroIsUnset("port_range_min", "port_range_max"),
	)},
}

func spellOut(_ State, rule *cloud.Rule) { *rule = rule.SpeltOut() }
