package port

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

// isAutoconfigured recognises an address that SLAAC derived from the MAC.
func isAutoconfigured(ip cloud.FixedIP) bool {
	address := cloud.Address(ip.Address)
	bytes := address.As16()
	return address.Is6() && bytes[11] == 0xff && bytes[12] == 0xfe
}

func hasAddress(address string, p port) bool {
	return slices.ContainsFunc(p.FixedIPs.Value, func(ip cloud.FixedIP) bool { return ip.Address == address })
}

// keepAddresses names the present address in each entry that gives only a subnet. Otherwise Neutron may
// pick a new one, and a floating IP would lose its target.
func keepAddresses(_, current port, change *port) {
	free := cloud.Where(current.FixedIPs.Value, func(ip cloud.FixedIP) bool { return !hasAddress(ip.Address, *change) && !isAutoconfigured(ip) })
	for i, asked := range change.FixedIPs.Value {
		if kept := slices.IndexFunc(free, func(ip cloud.FixedIP) bool { return ip.SubnetID == asked.SubnetID }); asked.Address == "" && kept >= 0 {
			change.FixedIPs.Value[i] = free[kept]
			free = slices.Delete(free, kept, kept+1)
		}
	}
}

// warnOfStrandedBindings is needed because Neutron lets a port give up an address that a floating IP is
// bound to, and leaves the binding there.
func warnOfStrandedBindings(ctx context.Context, region *view.Region, prior, planned port) kind.PlanWarning {
	current, seen := view.Of[port](region).Seen(prior)
	if !seen || !planned.FixedIPs.Set || planned.NetworkID != prior.NetworkID {
		return kind.PlanWarning{}
	}
	keepAddresses(prior, current, &planned)
	dropped := cloud.Where(refs.Addresses(current.FixedIPs.Value, 4), func(address string) bool { return !hasAddress(address, planned) })
	if len(dropped) == 0 {
		return kind.PlanWarning{}
	}
	// A warning is not worth failing for.
	stranded, _ := view.Of[cloud.FloatingIP](region).FindCached(ctx, cloud.Query{}, func(f cloud.FloatingIP) bool {
		return f.PortID.Value == prior.ID && slices.Contains(dropped, f.FixedIP.Value)
	})
	if len(stranded) == 0 {
		return kind.PlanWarning{}
	}
	return kind.PlanWarning{Summary: "A floating IP is bound to an address that this port gives up", Detail: fmt.Sprintf(
		"Neutron does not move the binding, so traffic stops for %s. Unless the plan changes the binding too, "+
			"set its fixed_ip to the port's new address, such as `ipv4_addresses[0]`.", strings.Join(cloud.Each(stranded, refs.DescribeBinding), "; "))}
}
