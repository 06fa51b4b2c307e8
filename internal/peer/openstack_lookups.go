package peer

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// byID is the filter that a data source has for its object's UUID.
func byID(name string) []Attribute { return []Attribute{{Name: name, Ours: "id", ZeroIsUnset: true}} }

var (
	byLabel = slices.Concat(zeroIsUnset("name", "description"), []Attribute{{Name: "tags", NoResult: true}, {Name: "all_tags"}})

	subnetFilters = slices.Concat(byLabel, tenant,
		zeroIsUnset("network_id", "cidr", "gateway_ip", "ip_version", "ipv6_address_mode", "ipv6_ra_mode", "segment_id", "subnetpool_id", "dns_publish_fixed_ip"),
		[]Attribute{{Name: "dhcp_enabled", Ours: "enable_dhcp"}},
	)
	portFilters = slices.Concat(byLabel, tenant, same("admin_state_up"),
		zeroIsUnset("network_id", "project_id", "device_id", "device_owner", "mac_address", "dns_name", "status"),
		[]Attribute{{Name: "fixed_ip", Ours: "ip_address", ZeroIsUnset: true}, {Name: "security_group_ids", Ours: "security_group_ids_any", ZeroIsUnset: true}},
	)
)

// idList describes a lookup of UUIDs. Holdfast gives them by name, and Neutron by UUID unless it is told otherwise.
func idList(name string, of cloud.Kind, filters []Attribute) Type {
	sortedBy := func(key, ids string) Type {
		return Type{Name: name, Kind: of, Plural: true, Attributes: slices.Concat(filters, []Attribute{
			{Name: "sort_key", Needless: "`ids` is in that order", Implied: []string{key}},
			{Name: "sort_direction", Needless: "`ids` is in that order", Implied: []string{"asc"}},
			{Name: "ids", Result: ids},
		})}
	}
	byName, byID := sortedBy("name", "{}.ids"), sortedBy("id", "sort({}.ids)")
	byName.Otherwise = &byID
	return byName
}

var openStackLookups = []Type{
	{Name: "network", Kind: cloud.KindNetwork, Attributes: slices.Concat(byID("network_id"), byLabel, tenant,
		same("external", "transparent_vlan", "mtu", "dns_domain", "availability_zone_hints", "segments"),
		zeroIsUnset("status"),
		[]Attribute{
			{Name: "matching_subnet_cidr", Ours: "subnet_cidr", ZeroIsUnset: true},
			{Name: "subnets", Ours: "subnet_ids"},
			{Name: "shared", Result: "tostring({}.shared)"},
			{Name: "admin_state_up", Result: "tostring({}.admin_state_up)"},
		},
	)},
	{Name: "subnet", Kind: cloud.KindSubnet, Attributes: slices.Concat(byID("subnet_id"), subnetFilters,
		same("enable_dhcp", "service_types"),
		[]Attribute{
			{Name: "dns_nameservers", Result: "toset({}.dns_nameservers)"},
			{Name: "allocation_pools", Members: pool},
			{Name: "host_routes", Members: hop},
		},
	)},
	idList("subnet_ids", cloud.KindSubnet, slices.Concat(subnetFilters, zeroIsUnset("name_regex"))),
	{Name: "router", Kind: cloud.KindRouter, Attributes: slices.Concat(byID("router_id"), byLabel, tenant,
		same("admin_state_up", "distributed", "enable_snat", "external_network_id", "external_qos_policy_id", "availability_zone_hints"),
		zeroIsUnset("status", "flavor_id"),
		[]Attribute{externalFixedIP, {Name: "routes", Members: hop}},
	)},
	{Name: "port", Kind: cloud.KindPort, Attributes: slices.Concat(byID("port_id"), portFilters, same("binding", "dns_assignment"), []Attribute{
		allFixedIPs, allGroups,
		{Name: "allowed_address_pairs", Result: "toset({}.allowed_address_pairs)"},
		{Name: "extra_dhcp_option", Ours: "extra_dhcp_options", Members: dhcpOption},
	})},
	idList("port_ids", cloud.KindPort, portFilters),
	{Name: "floatingip", Kind: cloud.KindFloatingIP, Attributes: slices.Concat(byLabel[1:], tenant,
		same("dns_name", "dns_domain"), zeroIsUnset("port_id", "fixed_ip", "status"),
		[]Attribute{
			{Name: "address", Ours: "ip_address", ZeroIsUnset: true},
			{Name: "pool", Ours: "external_network", ZeroIsUnset: true, Result: "{}.external_network_id"},
		},
	)},
	{Name: "secgroup", Kind: cloud.KindSecurityGroup, Attributes: slices.Concat(byID("secgroup_id"), byLabel, tenant, same("stateful"))},
}
