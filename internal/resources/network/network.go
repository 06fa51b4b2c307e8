// Package network is holdfast_network.
package network

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type network = cloud.Network

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[network]{
	Doc:    "A private network in one region. For one vRack network in several regions, give each the same `vlan_id`.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[network]{
		field.Of("vlan_id", field.Number(0, 4095), func(n *network) *cloud.Opt[int64] { return &n.VLAN }, field.Immutable|field.Hidden|field.Filterable,
			"The VLAN in an OVHcloud vRack, where 0 is untagged; or, with `physical_network`, a provider VLAN."),
		field.Of("physical_network", field.Text(field.OrNone(field.Word)), func(n *network) *cloud.Opt[string] { return &n.PhysicalNetwork }, field.Immutable|field.Hidden,
			"The physical network of a VLAN or flat provider network. Most clouds keep this to admins."),
		field.Of("ovh_id", field.Text(field.VRackID), func(n *network) *cloud.Opt[string] { return &n.OVHID }, field.Computed|field.Filterable,
			"OVHcloud's `pn-...` ID, where the API shows it."),
		field.Of("mtu", field.Number(1, 1<<31-1), func(n *network) *cloud.Opt[int64] { return &n.MTU }, field.Filterable, "The largest packet, in bytes."),
		field.CloudDefault(field.Of("port_security_enabled", field.Flag, func(n *network) *cloud.Opt[bool] { return &n.PortSecurity }, 0,
			"Whether new ports filter their traffic."), true),
		field.CloudDefault(field.Of("admin_state_up", field.Flag, func(n *network) *cloud.Opt[bool] { return &n.AdminStateUp }, field.Filterable,
			"Whether the network carries traffic."), true),
		field.CloudDefault(field.Of("shared", field.Flag, func(n *network) *cloud.Opt[bool] { return &n.Shared }, field.Filterable,
			"Whether it is shared with this project. Setting it shares it with all, and takes an admin; members use `holdfast_network_share`."), false),
		field.CloudDefault(field.Of("external", field.Flag, func(n *network) *cloud.Opt[bool] { return &n.External }, field.Filterable,
			"Whether routers and floating IPs can use it as their way out. Setting it takes an admin."), false),
		field.CloudDefault(field.Of("transparent_vlan", field.Flag, func(n *network) *cloud.Opt[bool] { return &n.TransparentVLAN }, field.Immutable|field.Filterable,
			"Whether tagged frames pass through."), false),
		field.Of("dns_domain", field.DNSName, func(n *network) *cloud.Opt[string] { return &n.DNSDomain }, field.Clearable,
			"The DNS domain of its ports, ending in a dot."),
		field.Of("qos_policy_id", field.Text(field.OrNone(field.UUID)), func(n *network) *cloud.Opt[string] { return &n.QoSPolicyID }, field.Clearable,
			"The UUID of its QoS policy.").RefersTo(cloud.KindQoSPolicy),
		field.Of("availability_zone_hints", field.Set(field.Word), func(n *network) *cloud.Opt[[]string] { return &n.AvailabilityZones }, field.Immutable,
			"The zones to run its DHCP in."),
		refs.ExtraField[network](),
		field.Derived("subnet_ids", field.List(field.UUID), func(n network) []string { return n.SubnetIDs }, field.LookupOnly,
			"The UUIDs of its subnets, also of those that this project cannot read."),
	},
	Criteria: []kind.Criterion[network]{
		kind.ByStatus[network](),
		{Name: "subnet_cidr", Doc: "Only networks that have a subnet with this range.", Syntax: field.CIDR, Find: withSubnet},
	},
	Imports: []kind.ImportFormat[network]{{
		Pattern: "pn-id", Parts: []importid.Part{importid.VRack}, Regional: true,
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]network, error) {
			return refs.VRack(ctx, scope.Region, parts[0])
		},
	}},
	Duplicate: func(spec, other network) bool {
		if spec.VLAN.Set && other.VLAN.Set {
			return spec.VLAN == other.VLAN && spec.PhysicalNetwork.Or(other.PhysicalNetwork.Value) == other.PhysicalNetwork.Value
		}
		return kind.SameName(spec, other)
	},
	NaturalKey:        func(spec network) bool { return spec.VLAN.Set },
	WarnsOfDuplicates: true,
	Cascades:          cascades,
	Blockers: func(ctx context.Context, region *view.Region, n network) ([]string, error) {
		return refs.BlockingPorts(ctx, region, n.ID, kind.Always)
	},
	Relations: kind.Relations[network]{
		Nature: kind.Nature{Hosts: true, Shape: [2]string{"[[", "]]"}},
		Children: func(n network) []cloud.Ref {
			return cloud.Each(n.SubnetIDs, func(id string) cloud.Ref { return cloud.Ref{Kind: cloud.KindSubnet, ID: id} })
		},
	},
})

func withSubnet(ctx context.Context, region *view.Region, cidr string) ([]string, error) {
	subnets, err := view.Of[cloud.Subnet](region).List(ctx, cloud.Query{})
	subnets = cloud.Where(subnets, func(subnet cloud.Subnet) bool { return subnet.CIDR.Value == cidr })
	return cloud.Each(subnets, func(subnet cloud.Subnet) string { return subnet.NetworkID }), err
}
