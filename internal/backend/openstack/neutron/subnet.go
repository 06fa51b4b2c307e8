package neutron

import "terraform-provider-holdfast/internal/cloud"

type wireSubnet struct {
	wireMeta
	NetworkID       string                `json:"network_id,omitzero"`
	CIDR            text                  `json:"cidr,omitzero"`
	IPVersion       count                 `json:"ip_version,omitzero"`
	SubnetPoolID    text                  `json:"subnetpool_id,omitzero"`
	PrefixLength    count                 `json:"prefixlen,omitzero"`
	DHCP            flag                  `json:"enable_dhcp,omitzero"`
	GatewayIP       nullable              `json:"gateway_ip,omitzero"`
	Pools           cloud.Opt[[]wirePool] `json:"allocation_pools,omitzero"`
	DNSServers      texts                 `json:"dns_nameservers,omitzero"`
	HostRoutes      cloud.Opt[[]wireHop]  `json:"host_routes,omitzero"`
	IPv6AddressMode text                  `json:"ipv6_address_mode,omitzero"`
	IPv6RAMode      text                  `json:"ipv6_ra_mode,omitzero"`
	PublishFixedIPs flag                  `json:"dns_publish_fixed_ip,omitzero"`
	ServiceTypes    texts                 `json:"service_types,omitzero"`
	SegmentID       nullable              `json:"segment_id,omitzero"`
}

type wirePool struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

func (api *API) subnetStore() collection[cloud.Subnet, wireSubnet] {
	return collection[cloud.Subnet, wireSubnet]{
		api: api, path: "subnets", singular: "subnet", missing: "SubnetNotFound", parent: "network_id", address: "cidr",
		fromWire: subnetFromWire, toWire: subnetToWire,
	}
}

func subnetFromWire(w wireSubnet) cloud.Subnet {
	pools := cloud.EachOpt(w.Pools, func(pool wirePool) cloud.Pool { return cloud.Pool(pool) })
	return cloud.Subnet{
		NetworkID: w.NetworkID, CIDR: w.CIDR, SubnetPoolID: w.SubnetPoolID, DHCP: w.DHCP, GatewayIP: w.GatewayIP.text,
		Pools: sortedBy(pools, func(pool cloud.Pool) string { return pool.Start }), DNSServers: w.DNSServers,
		HostRoutes: hopsFrom(w.HostRoutes), IPv6AddressMode: w.IPv6AddressMode, IPv6RAMode: w.IPv6RAMode,
		PublishFixedIPs: w.PublishFixedIPs, ServiceTypes: w.ServiceTypes, SegmentID: w.SegmentID.text,
	}.WithDerived()
}

func subnetToWire(s cloud.Subnet) wireSubnet {
	w := wireSubnet{
		wireMeta: labels(s.Meta), NetworkID: s.NetworkID, CIDR: s.CIDR, IPVersion: s.IPVersion, SubnetPoolID: given(s.SubnetPoolID),
		DHCP: s.DHCP, GatewayIP: nullable{s.GatewayIP}, DNSServers: s.DNSServers,
		Pools:           cloud.EachOpt(s.Pools, func(pool cloud.Pool) wirePool { return wirePool(pool) }),
		HostRoutes:      cloud.EachOpt(s.HostRoutes, func(hop cloud.Hop) wireHop { return wireHop(hop) }),
		IPv6AddressMode: given(s.IPv6AddressMode), IPv6RAMode: given(s.IPv6RAMode),
		PublishFixedIPs: s.PublishFixedIPs, ServiceTypes: s.ServiceTypes, SegmentID: nullable{s.SegmentID},
	}
	if !s.CIDR.Set {
		w.PrefixLength = s.PrefixLength
	}
	return w
}
