package subnet

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// validate refuses only what Neutron would. A gateway outside the CIDR, for one, is fine.
func validate(s subnet) error {
	version := s.IPVersion.Or(cloud.IPVersion(s.CIDR.Value))
	switch {
	case !s.CIDR.Set && s.SubnetPoolID.Value == "":
		return kind.Invalid("cidr", "Set cidr, such as 10.0.0.0/24, or take a range from a pool with subnetpool_id.")
	case version == 5, s.CIDR.Set && version != cloud.IPVersion(s.CIDR.Value):
		return kind.Invalid("ip_version", "It must be 4 or 6, and agree with cidr.")
	case s.CIDR.Set && s.PrefixLength.Set && s.PrefixLength != s.WithDerived().PrefixLength:
		return kind.Invalid("prefix_length", "It disagrees with cidr %s. Leave it out.", s.CIDR.Value)
	case s.GatewayIP.Set && !s.EnableGateway.Or(true):
		return kind.Invalid("gateway_ip", "It is set, but enable_gateway is false. Leave one of them out.")
	case !s.CIDR.Set:
		return nil
	case s.GatewayIP.Set && cloud.IPVersion(s.GatewayIP.Value) != version:
		return kind.Invalid("gateway_ip", "%s is not an IPv%d address, as cidr is. Choose one that is, or leave it out.", s.GatewayIP.Value, version)
	case version == 4 && s.IPv6AddressMode.Value+s.IPv6RAMode.Value != "":
		return kind.Invalid("cidr", "ipv6_address_mode and ipv6_ra_mode need an IPv6 range such as 2001:db8::/64.")
	}
	return validatePools(s)
}

func validatePools(s subnet) error {
	prefix, gateway := cloud.Prefix(s.CIDR.Value), cloud.Address(s.GatewayIP.Value)
	sorted := slices.SortedFunc(slices.Values(s.Pools.Value), func(a, b cloud.Pool) int { return cloud.Address(a.Start).Compare(cloud.Address(b.Start)) })
	for i, pool := range sorted {
		start, end := cloud.Address(pool.Start), cloud.Address(pool.End)
		switch {
		case !prefix.Contains(start) || !prefix.Contains(end):
			return kind.Invalid("allocation_pools", "The pool %s to %s leaves the subnet %s. Keep both ends inside it.", start, end, prefix)
		case end.Less(start):
			return kind.Invalid("allocation_pools", "The pool %s to %s ends before it starts. Swap start and end.", start, end)
		case i > 0 && !cloud.Address(sorted[i-1].End).Less(start):
			return kind.Invalid("allocation_pools", "The pools that start at %s and %s overlap. Join them, or shorten the first.", sorted[i-1].Start, start)
		case gateway.IsValid() && !gateway.Less(start) && !end.Less(gateway):
			return kind.Invalid("allocation_pools", "The pool %s to %s holds the gateway %s. Leave that address out of it.", start, end, gateway)
		}
	}
	return nil
}
