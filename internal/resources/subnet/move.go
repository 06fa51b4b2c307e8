package subnet

import (
	"cmp"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

var moves = []kind.Move[subnet]{
	kind.MoveFrom("openstack_networking_subnet_v2", fromOpenStack),
	kind.MoveFrom("ovh_cloud_project_network_private_subnet", fromOVH),
	kind.MoveFrom("ovh_cloud_project_network_private_subnet_v2", fromOVH),
	kind.MoveFrom("ovh_cloud_network_private_vrack_subnet", fromOVH),
}

// peerSubnet is what all the peers' subnets spell alike.
type peerSubnet struct {
	NetworkID  string              `json:"network_id"`
	CIDR       string              `json:"cidr"`
	GatewayIP  string              `json:"gateway_ip"`
	DNSServers cloud.Opt[[]string] `json:"dns_nameservers"`
	Pool       []cloud.Pool        `json:"allocation_pool"`
	Pools      []cloud.Pool        `json:"allocation_pools"`
	IPPools    []cloud.Pool        `json:"ip_pools"`
}

func (p peerSubnet) subnet(meta cloud.Meta) subnet {
	s := subnet{Meta: meta, NetworkID: p.NetworkID, CIDR: cloud.Some(p.CIDR), GatewayIP: cloud.Some(p.GatewayIP), DNSServers: p.DNSServers}
	// Old states of the OpenStack provider hold the same pools under two names.
	for _, pools := range [][]cloud.Pool{p.IPPools, p.Pools, p.Pool} {
		if len(pools) > 0 {
			s.Pools = cloud.Some(pools)
		}
	}
	return s.WithDerived()
}

func fromOpenStack(p struct {
	kind.OpenStackMeta
	peerSubnet
	DHCP            cloud.Opt[bool]     `json:"enable_dhcp"`
	SubnetPoolID    cloud.Opt[string]   `json:"subnetpool_id"`
	IPv6AddressMode cloud.Opt[string]   `json:"ipv6_address_mode"`
	IPv6RAMode      cloud.Opt[string]   `json:"ipv6_ra_mode"`
	PublishFixedIPs cloud.Opt[bool]     `json:"dns_publish_fixed_ip"`
	ServiceTypes    cloud.Opt[[]string] `json:"service_types"`
	SegmentID       cloud.Opt[string]   `json:"segment_id"`
},
) (subnet, error) {
	s := p.subnet(p.Meta())
	s.DHCP, s.SubnetPoolID, s.IPv6AddressMode, s.IPv6RAMode = p.DHCP, p.SubnetPoolID, p.IPv6AddressMode, p.IPv6RAMode
	s.PublishFixedIPs, s.ServiceTypes, s.SegmentID = p.PublishFixedIPs, p.ServiceTypes, p.SegmentID
	return s, nil
}

func fromOVH(p struct {
	kind.OVHMeta
	peerSubnet
	DHCP        *bool                  `json:"dhcp"`
	DHCPEnabled *bool                  `json:"dhcp_enabled"`
	HostRoutes  cloud.Opt[[]cloud.Hop] `json:"host_route"`
},
) (subnet, error) {
	s := p.subnet(p.Meta())
	s.DHCP, s.HostRoutes = cloud.Given(cmp.Or(p.DHCP, p.DHCPEnabled)), p.HostRoutes
	return s, nil
}
