package fakecloud

import (
	"cmp"
	"net/http"
	"slices"
)

type floatingIP struct {
	record
	Status    string   `json:"status"`
	NetworkID string   `json:"floating_network_id"`
	Address   string   `json:"floating_ip_address"`
	PortID    nullable `json:"port_id"`
	FixedIP   nullable `json:"fixed_ip_address"`
	RouterID  nullable `json:"router_id"`
	PolicyID  nullable `json:"qos_policy_id"`
}

var floatingIPs = &table[floatingIP]{
	path: "floatingips", singular: "floatingip", missing: "FloatingIPNotFound", extension: "router", counted: true,
	mutable: "description port_id fixed_ip_address qos_policy_id", fixed: "floating_network_id floating_ip_address subnet_id dns_name dns_domain",
	adminOnly: "floating_ip_address", absent: "name", defaults: floatingIP{Status: "DOWN"},
	save: func(r *region, who caller, old, f *floatingIP, given attributes) *refusal {
		s, err := r.externalSubnet(who, f.NetworkID, given.text("subnet_id"))
		if err == nil && f.Address == "" {
			var ip fixedIP
			ip, err = r.freeAddress(s, nil)
			f.Address = ip.Address
		}
		if !given.has("qos_policy_id") && !r.options.OVN { // Neutron 21 drops it at any update
			f.PolicyID = ""
		}
		if old == nil || f.PolicyID != old.PolicyID {
			err = cmp.Or(err, qosPolicies.refer(r, who, f.PolicyID))
		}
		switch {
		case err != nil:
			return err
		case f.PortID == "" || old != nil && len(given) == 0: // an empty PUT unbinds
			f.PortID, f.FixedIP, f.RouterID = "", "", ""
			return nil
		}
		return r.bind(who, f, given.text("fixed_ip_address")) // even if the request leaves the binding alone
	},
	dress: func(r *region, _ caller, f *floatingIP, shown attributes) {
		shown["port_forwardings"] = each(r.forwardingsOf(f.ID), (*portForwarding).abridged)

		shown["dns_name"], shown["dns_domain"] = "", "" // without a DNS service, Neutron takes a name and drops it

	},
}

// wayOut is the router that leads from a subnet to an external network, or nil.
func (r *region) wayOut(subnetID, networkID string) *router {
	return cmp.Or(r.routers.where(func(x *router) bool {
		return x.Gateway != nil && x.Gateway.NetworkID == networkID && r.interfaceOn(x.ID, subnetID) != nil
	})...)
}

func (r *region) bind(who caller, f *floatingIP, wanted string) *refusal {
	p, err := ports.find(r, who, string(f.PortID))
	if err != nil {
		return err
	}
	targets := slices.DeleteFunc(slices.Clone(p.FixedIPs), func(ip fixedIP) bool { return !address(ip.Address).Is4() || wanted != "" && ip.Address != wanted })
	switch {
	case len(targets) == 0 && wanted != "":
		return badFloatingIP("Port %s does not have fixed ip %s", p.ID, wanted)
	case len(targets) == 0:
		return badFloatingIP("Cannot add floating IP to port %s that has no fixed IPv4 addresses", p.ID)
	case len(targets) > 1:
		return badFloatingIP("Port %s has multiple fixed IPv4 addresses.  Must provide a specific IPv4 address when assigning a floating IP", p.ID)
	case len(r.forwardingsOf(f.ID)) > 0:
		return usedByForwardings(f.ID)
	}
	way := r.wayOut(targets[0].SubnetID, f.NetworkID)
	if way == nil {
		return refuse(http.StatusNotFound, "ExternalGatewayForFloatingIPNotFound",
			"External network %s is not reachable from subnet %s.  Therefore, cannot associate Port %s with a Floating IP.", f.NetworkID, targets[0].SubnetID, p.ID)
	}
	f.FixedIP, f.RouterID = nullable(targets[0].Address), nullable(way.ID)
	if len(r.floatingIPs.where(func(other *floatingIP) bool {
		return other.ID != f.ID && other.PortID == f.PortID && other.FixedIP == f.FixedIP
	})) > 0 {
		return conflict("FloatingIPPortAlreadyAssociated", "Cannot associate floating IP %s with port %s, as that fixed IP already has a floating IP on external network %s.", f.Address, p.ID, f.NetworkID)
	}
	return nil
}

func badFloatingIP(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "BadRequest", "Bad floatingip request: "+format+".", args...)
}
