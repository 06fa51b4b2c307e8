package peer

import (
	"cmp"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

const (
	ovhProject   = "service_name"
	ovhExternal  = `"` + cloud.OVHExternalNetwork + `"`
	ovhInRegion  = "{project_id}/{region}/{id}"
	ovhInProject = "{project_id}/{id}"
	inAnyRegion  = "values({})[0]."
	dnsByDefault = "that is the default while `dns_nameservers` is left out"
)

// ovh completes the descriptors of the OVH provider's networking types, whose names it takes without their prefix.
func ovh(rows []Type) []Type {
	return cloud.Each(rows, func(t Type) Type {
		t.Name, t.Service, t.ProjectAttribute, t.RegionAttribute = "ovh_cloud_"+t.Name, cloud.ServiceNetwork, ovhProject, cmp.Or(t.RegionAttribute, "region")
		for _, row := range []Attribute{{Name: "id"}, {Name: t.RegionAttribute, Ours: "region"}, {Name: ovhProject, Ours: "project_id"}} {
			if _, own := Find(t.Attributes, row.Name); !own {
				t.Attributes = slices.Insert(t.Attributes, 0, row)
			}
		}
		t.Companions = ovh(t.Companions)
		return t
	})
}

var (
	ovhV2          = same("description", "checksum", "resource_status", "current_state", "created_at", "updated_at")
	ovhAttachedTo  = Attribute{Name: "id", Ours: "router_id"}
	ovhHopSpelling = []Attribute{{Name: "destination"}, {Name: "nexthop", Ours: "next_hop"}}
)

var ovhNetworks = []Type{
	{
		Name: "project_network_private", Kind: cloud.KindNetwork, RegionAttribute: "regions", ImportFormat: "{project_id}/{ovh_id}",
		Split: &Split{Argument: "regions", Stored: "regions_attributes", Key: "{region}"},
		Attributes: []Attribute{
			{Name: "id", Ours: "ovh_id", Result: inAnyRegion + "ovh_id"},
			{Name: ovhProject, Ours: "project_id", Result: inAnyRegion + "project_id"},
			{Name: "name", Result: inAnyRegion + "name"},
			{Name: "vlan_id", Default: "0", Result: inAnyRegion + "vlan_id"},
			{Name: "regions", Ours: "region", Result: "toset(keys({}))"},
			{Name: "regions_openstack_ids", Result: "tomap({ for region, network in {} : region => network.id })"},
			{Name: "regions_attributes", Result: `toset([for region, network in {} : { region = region, openstackid = network.id, status = "ACTIVE" }])`},
			{Name: "regions_attributes.region", Ours: "region"},
			{Name: "regions_attributes.openstackid", Ours: "id"},
			{Name: "regions_status"}, {Name: "status"}, {Name: "type"},
		},
	},
	{
		Name: "project_network_private_subnet", Kind: cloud.KindSubnet, ImportFormat: "{project_id}/{planned.network_id}/{id}", adjust: adjusting(deriveFromCIDR),
		Attributes: slices.Concat(same("network_id", "gateway_ip"), []Attribute{
			{Name: "network", Ours: "cidr"},
			{Name: "cidr"},
			{Name: "dhcp", Ours: "enable_dhcp", Default: "false"},
			{Name: "no_gateway", Ours: "enable_gateway", WhenTrue: "false", Default: "true", Result: "(!{}.enable_gateway)"},
			{Name: "start", Ours: "allocation_pools.start"},
			{Name: "end", Ours: "allocation_pools.end"},
			{Name: "ip_pools", Ours: "allocation_pools", Members: pool, NoResult: true},
		}),
	},
	{
		Name: "project_network_private_subnet_v2", Kind: cloud.KindSubnet, ImportFormat: "{project_id}/{region}/{network_id}/{id}", adjust: adjusting(deriveFromCIDR),
		Attributes: slices.Concat(same("name", "network_id", "cidr"), zeroIsUnset("gateway_ip", "dns_nameservers"), []Attribute{
			{Name: "dhcp", Ours: "enable_dhcp", Default: "true"},
			{Name: "enable_gateway_ip", Ours: "enable_gateway", Default: "true"},
			{Name: "allocation_pools", Members: pool, ZeroIsUnset: true},
			{Name: "host_route", Ours: "host_routes", Members: ovhHopSpelling},
			{Name: "use_default_public_dns_resolver", Needless: dnsByDefault, Implied: []string{"true"}},
		}),
	},
	{
		Name: "project_region_network", Kind: cloud.KindNetwork, RegionAttribute: "region_name", ImportFormat: ovhInRegion,
		Attributes: same("name", "vlan_id", "region", "visibility"),
		Companions: []Type{{Kind: cloud.KindSubnet, RegionAttribute: "region_name", Attributes: []Attribute{
			{Name: "id", Ours: "network_id"},
			{Name: "subnet.name", Ours: "name"},
			{Name: "subnet.cidr", Ours: "cidr"},
			{Name: "subnet.ip_version", Ours: "ip_version"},
			{Name: "subnet.enable_dhcp", Ours: "enable_dhcp"},
			{Name: "subnet.enable_gateway_ip", Ours: "enable_gateway"},
			{Name: "subnet.gateway_ip", Ours: "gateway_ip"},
			{Name: "subnet.dns_name_servers", Ours: "dns_nameservers"},
			{Name: "subnet.allocation_pools", Ours: "allocation_pools"},
			{Name: "subnet.host_routes", Ours: "host_routes"},
			{Name: "subnet.use_default_public_dnsresolver", Needless: dnsByDefault, Implied: []string{"true"}},
		}}},
	},
	{Name: "network_private_vrack", Kind: cloud.KindNetwork, ImportFormat: ovhInProject, Attributes: slices.Concat(ovhV2, same("name", "vlan_id"))},
	{
		Name: "network_private_vrack_subnet", Kind: cloud.KindSubnet, ImportFormat: "{project_id}/{network_id}/{id}", adjust: adjusting(deriveFromCIDR),
		Attributes: slices.Concat(ovhV2, same("name", "availability_zone", "network_id", "cidr", "gateway_ip", "dns_nameservers", "allocation_pools", "current_tasks"),
			[]Attribute{{Name: "dhcp_enabled", Ours: "enable_dhcp"}}),
	},
	{
		Name: "project_gateway", Kind: cloud.KindRouter, ImportFormat: ovhInRegion,
		Attributes: slices.Concat(same("name", "status", "interfaces", "external_information"), []Attribute{
			{Name: "model", Ours: "gateway_size"},
			{Name: "network_id", Needless: "the subnet tells the network"},
			{Ours: "external_network", Default: ovhExternal},
			{Name: "external_information.network_id", Ours: "external_network"},
		}),
		Companions: []Type{{Kind: cloud.KindInterface, Attributes: []Attribute{ovhAttachedTo, {Name: "subnet_id"}}}},
	},
	{
		Name: "project_gateway_interface", Kind: cloud.KindInterface, ImportFormat: "{project_id}/{region}/{router_id}/{id}",
		Attributes: []Attribute{
			ovhAttachedTo,
			{Name: "subnet_id"}, {Name: "network_id"},
			{Name: "interface_id", Ours: "port_id"},
			{Name: "interface_id", Ours: "id"},
			{Name: "ip", Ours: "ip_address"},
		},
	},
	{
		Name: "gateway", Kind: cloud.KindRouter, ImportFormat: ovhInProject,
		Attributes: slices.Concat(ovhV2, same("name", "availability_zone"), []Attribute{
			{Name: "external_gateway.enabled", Ours: "external_network", WhenTrue: ovhExternal},
			{Name: "external_gateway.model", Ours: "gateway_size", OnlyIf: "external_gateway.enabled"},
		}),
		Companions: []Type{{
			Kind: cloud.KindInterface, Split: &Split{Argument: "subnet_ids", Key: "{subnet_id}"},
			Attributes: []Attribute{ovhAttachedTo, {Name: "subnet_ids", Ours: "subnet_id"}},
		}},
	},
	{
		Name: "floating_ip", Kind: cloud.KindFloatingIP, ImportFormat: "{project_id}/{ip_address}", adjust: adjusting(inOVHsExternalNetwork),
		Attributes: slices.Concat(ovhV2, same("availability_zone", "current_tasks"), []Attribute{
			{Name: "id", Ours: "ip_address"},
			{Name: "current_state.id", Ours: "id"},
			{Name: "current_state.network.id", Ours: "external_network"},
		}),
	},
	{Name: "security_group", Kind: cloud.KindSecurityGroup, ImportFormat: ovhInProject, Attributes: slices.Concat(ovhV2, same("name", "rule"))},
}

func inOVHsExternalNetwork(_ State, ip *cloud.FloatingIP) {
	ip.ExternalNetworkID = cmp.Or(ip.ExternalNetworkID, cloud.OVHExternalNetwork)
}
