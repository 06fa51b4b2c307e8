package peer

import (
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

var (
	project    = zeroIsUnset("project_id")
	revised    = same("created_at", "updated_at", "revision_number")
	sharing    = []Attribute{{Name: "shared", Default: "false"}, {Name: "is_default", Default: "false"}}
	prefixLens = zeroIsUnset("default_prefixlen", "min_prefixlen", "max_prefixlen")
	subPort    = Attribute{Name: "sub_port", Ours: "sub_ports", Members: same("port_id", "segmentation_type", "segmentation_id"), Default: "[]"}
	// A QoS rule's ID has its policy's in front.
	qosRuleOf = []Attribute{{Name: "id", Result: `join("/", [{}.qos_policy_id, {}.id])`}, {Name: "qos_policy_id"}}
	egress    = Attribute{Name: "direction", Default: `"egress"`}
)

// openStackExtensions are the types of Neutron's optional extensions.
var openStackExtensions = []Type{
	{Name: "address_group", Kind: cloud.KindAddressGroup, Attributes: slices.Concat(named, project, same("addresses"))},
	{Name: "addressscope", Kind: cloud.KindAddressScope, Attributes: slices.Concat(project, same("name", "ip_version", "shared"))},
	{Name: "subnetpool", Kind: cloud.KindSubnetPool, Attributes: slices.Concat(named, project, tagged, valueSpecs, revised, sharing, prefixLens, []Attribute{
		{Name: "prefixes", Result: "sort({}.prefixes)"},
		{Name: "default_quota", Default: "0"},
		{Name: "address_scope_id", Default: `""`},
		{Name: "ip_version", Needless: "it follows from `prefixes`", Result: "{}.ip_version"},
	})},
	{Name: "trunk", Kind: cloud.KindTrunk, Attributes: slices.Concat(named, tenant, tagged, same("port_id", "admin_state_up"), []Attribute{subPort})},
	{Name: "portforwarding", Kind: cloud.KindPortForwarding, Attributes: append(
		same("protocol", "external_port", "internal_port_id", "internal_ip_address", "internal_port"),
		Attribute{Name: "floatingip_id", Ours: "floating_ip_id"}, Attribute{Name: "description", Default: `""`},
	)},
	{Name: "port_secgroup_associate", Kind: cloud.KindPortSecurityGroups, Attributes: append(
		same("port_id", "security_group_ids", "all_security_group_ids"), Attribute{Name: "enforce", Default: "false"},
	)},
	{Name: "segment", Kind: cloud.KindSegment, LacksRegion: true, Attributes: slices.Concat(
		named, revised, same("network_id", "network_type"), zeroIsUnset("physical_network", "segmentation_id"),
	)},
	{Name: "qos_policy", Kind: cloud.KindQoSPolicy, Attributes: slices.Concat(named, project, tagged, valueSpecs, revised, sharing)},
	qosRule[cloud.BandwidthLimitRule]("qos_bandwidth_limit_rule", Attribute{Name: "max_kbps"}, Attribute{Name: "max_burst_kbps", Default: "0"}, egress),
	qosRule[cloud.DSCPMarkingRule]("qos_dscp_marking_rule", Attribute{Name: "dscp_mark"}),
	qosRule[cloud.MinimumBandwidthRule]("qos_minimum_bandwidth_rule", Attribute{Name: "min_kbps"}, egress),
}

func qosRule[T cloud.Object](name string, rows ...Attribute) Type {
	return Type{
		Name: name, Kind: cloud.KindOf[T](), ImportFormat: "{qos_policy_id}/{id}", Attributes: slices.Concat(qosRuleOf, rows),
		adjust: adjusting(func(_ State, rule *T) { _, cloud.MetaOf(rule).ID, _ = strings.Cut((*rule).Base().ID, "/") }),
	}
}

var openStackExtensionLookups = []Type{
	{Name: "addressscope", Kind: cloud.KindAddressScope, Attributes: slices.Concat(project, zeroIsUnset("name", "ip_version"), same("shared"))},
	{Name: "subnetpool", Kind: cloud.KindSubnetPool, Attributes: slices.Concat(byLabel, project, revised, prefixLens, same("prefixes"),
		zeroIsUnset("default_quota", "address_scope_id", "ip_version", "shared", "is_default"),
	)},
	{Name: "trunk", Kind: cloud.KindTrunk, Attributes: slices.Concat(byID("trunk_id"), byLabel, project, zeroIsUnset("port_id", "admin_state_up", "status"),
		[]Attribute{{Name: subPort.Name, Ours: subPort.Ours, Members: subPort.Members}},
	)},
	{Name: "segment", Kind: cloud.KindSegment, Attributes: slices.Concat(byID("segment_id"), revised,
		zeroIsUnset("name", "description", "network_id", "network_type", "physical_network", "segmentation_id"),
	)},
	{Name: "qos_policy", Kind: cloud.KindQoSPolicy, Attributes: slices.Concat(byLabel, project, revised, zeroIsUnset("shared", "is_default"))},
	{Name: "qos_bandwidth_limit_rule", Kind: cloud.KindBandwidthLimitRule, Attributes: slices.Concat(qosRuleOf, zeroIsUnset("max_kbps", "max_burst_kbps"), same("direction"))},
	{Name: "qos_dscp_marking_rule", Kind: cloud.KindDSCPMarkingRule, Attributes: slices.Concat(qosRuleOf, zeroIsUnset("dscp_mark"))},
	{Name: "qos_minimum_bandwidth_rule", Kind: cloud.KindMinimumBandwidthRule, Attributes: slices.Concat(qosRuleOf, zeroIsUnset("min_kbps"), []Attribute{
		{Name: "direction", Needless: "the peer does not filter by it", Result: "{}.direction"},
	})},
}
