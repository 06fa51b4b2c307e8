package peer

import (
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

const typeFollows = "it follows from `vlan_id` and `physical_network`"

var (
	vlanTypes   = []string{"vlan", "vrack"}
	addressPair = []Attribute{{Name: "ip_address"}, {Name: "mac_address", ZeroIsUnset: true}}
	dhcpOption  = []Attribute{{Name: "name"}, {Name: "value"}, {Name: "ip_version", ZeroIsUnset: true}}
	grant       = []Attribute{{Name: "target_tenant", Ours: "target_project_id"}, {Name: "action"}, {Name: "project_id"}}
	// Neutron sorts a port's addresses as text, whatever their version.
	allFixedIPs = Attribute{Name: "all_fixed_ips", Result: "sort(concat({}.ipv4_addresses, {}.ipv6_addresses))"}
	allGroups   = Attribute{Name: "all_security_group_ids", Ours: "security_group_ids"}
)

var openStackNetworks = []Type{
	{Name: "network", Kind: cloud.KindNetwork, adjust: adjusting(sortOutSegment), Attributes: slices.Concat(
		named, tenant, tagged, valueSpecs,
		same("admin_state_up", "port_security_enabled", "shared", "external"),
		zeroIsUnset("mtu", "dns_domain", "qos_policy_id", "transparent_vlan", "availability_zone_hints"),
		[]Attribute{
			{Name: "value_specs.provider:network_type", Needless: typeFollows, Implied: vlanTypes},
			{Name: "value_specs.provider:segmentation_id", Ours: "vlan_id"},
			{Name: "value_specs.provider:physical_network", Ours: "physical_network"},
			{Name: "segments.network_type", Needless: typeFollows, Implied: append([]string{"flat"}, vlanTypes...)},
			{Name: "segments.segmentation_id", Ours: "vlan_id", ZeroIsUnset: true},
			{Name: "segments.physical_network", Ours: "physical_network", ZeroIsUnset: true},
		},
	)},
	{Name: "subnet", Kind: cloud.KindSubnet, adjust: adjusting(deriveFromCIDR), Attributes: slices.Concat(
		named, tenant, tagged, valueSpecs,
		same("network_id", "ip_version", "subnetpool_id"),
		zeroIsUnset("cidr", "prefix_length", "gateway_ip", "ipv6_address_mode", "ipv6_ra_mode", "segment_id", "service_types"),
		[]Attribute{
			{Name: "enable_dhcp", Default: "true"},
			{Name: "no_gateway", Ours: "enable_gateway", WhenTrue: "false", Default: "true", Result: "(!{}.enable_gateway)"},
			{Name: "dns_nameservers", Default: "[]"},
			{Name: "dns_publish_fixed_ip", Default: "false"},
			{Name: "allocation_pool", Ours: "allocation_pools", Members: pool, ZeroIsUnset: true},
		},
	)},
	{Name: "subnet_route", Kind: cloud.KindSubnet, Part: true, Attributes: []Attribute{
		{Name: "subnet_id", Ours: "id"},
		{Name: "destination_cidr", Ours: "host_routes.destination"},
		{Name: "next_hop", Ours: "host_routes.next_hop"},
	}},
	{Name: "port", Kind: cloud.KindPort, adjust: adjusting(pairAddresses), Attributes: slices.Concat(
		named, tenant, tagged, valueSpecs,
		same("network_id", "admin_state_up", "port_security_enabled", "dns_assignment"),
		zeroIsUnset("mac_address", "device_id", "device_owner", "dns_name", "qos_policy_id", "security_group_ids"),
		[]Attribute{
			{Name: "no_security_groups", Ours: "security_group_ids", WhenTrue: "[]"},
			allGroups,
			{Name: "fixed_ip", Ours: "fixed_ips", Members: fixedIP, ZeroIsUnset: true},
			{Name: "no_fixed_ip", Ours: "fixed_ips", WhenTrue: "[]"},
			allFixedIPs,
			{Name: "allowed_address_pairs", Members: addressPair, Default: "[]"},
			{Name: "extra_dhcp_option", Ours: "extra_dhcp_options", Members: dhcpOption, Default: "[]"},
			{Name: "binding.vnic_type", Ours: "vnic_type", ZeroIsUnset: true},
			{Name: "binding.host_id", Ours: "binding_host_id", ZeroIsUnset: true},
			{Name: "binding.profile", Ours: "binding_profile", ZeroIsUnset: true},
		},
	)},
	{
		Name: "rbac_policy", Kind: cloud.KindShare,
		Attributes: slices.Concat(grant, []Attribute{
			{Name: "object_type", Needless: "the next table is for the others", Implied: []string{"network"}},
			{Name: "object_id", Ours: "network_id"},
		}),
		Otherwise: &Type{Kind: cloud.KindRBACPolicy, Attributes: slices.Concat(grant, same("object_type", "object_id"))},
	},
}

// sortOutSegment forgets the segment ID of a tunnel, which admins see too. It also forgets extra attributes that
// describe a segment: the configuration may have them there or as arguments, and a difference would replace the network.
func sortOutSegment(state State, network *cloud.Network) {
	for key := range network.Extra.Value {
		if strings.HasPrefix(key, "provider:") {
			network.Extra = cloud.Opt[map[string]string]{}
		}
	}
	for _, path := range []string{"segments.network_type", "value_specs.provider:network_type"} {
		if networkType := state.Text(path); networkType != "" && !slices.Contains(vlanTypes, networkType) {
			network.VLAN = cloud.Opt[int64]{}
		}
	}
}

func deriveFromCIDR(_ State, subnet *cloud.Subnet) {
	if subnet.CIDR.Set && subnet.ID != "" { // a plan does not know the gateway yet
		*subnet = subnet.WithDerived()
	}
}

// pairAddresses joins what the peer stores apart: the subnets that were asked for, and the addresses. They pair up
// for sure only if there is one.
func pairAddresses(state State, port *cloud.Port) {
	switch addresses := state.Texts(allFixedIPs.Name); {
	case len(port.FixedIPs.Value) == 0 && addresses != nil:
		port.FixedIPs = cloud.Some(cloud.Each(addresses, func(address string) cloud.FixedIP { return cloud.FixedIP{Address: address} }))
	case len(port.FixedIPs.Value) == 1 && len(addresses) == 1:
		port.FixedIPs.Value[0].Address = addresses[0]
	}
}
