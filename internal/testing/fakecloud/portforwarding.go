package fakecloud

import (
	"net/http"
	"slices"
)

type portForwarding struct {
	record
	FloatingIPID string `json:"floatingip_id"`
	Protocol     string `json:"protocol"`
	ExternalPort int    `json:"external_port"`
	PortID       string `json:"internal_port_id"`
	Address      string `json:"internal_ip_address"`
	InternalPort int    `json:"internal_port"`
}

var portForwardings = &table[portForwarding]{
	path: "floatingips/{parent}/port_forwardings", singular: "port_forwarding", missing: "PortForwardingNotFound", extension: "floating-ip-port-forwarding",
	mutable: "description protocol external_port internal_port_id internal_ip_address internal_port", fixed: "floatingip_id",
	absent: "name tags project_id tenant_id created_at revision_number floatingip_id",
	within: floatingIPs, parentAttribute: "floatingip_id",
	parent:   func(f *portForwarding) string { return f.FloatingIPID },
	goesWith: func(f *portForwarding) string { return f.PortID },
	save:     savePortForwarding,
	holds:    func(f *portForwarding, id string) *refusal { return when(f.FloatingIPID == id, usedByForwardings(id)) },
}

func usedByForwardings(floatingIPID string) *refusal {
	return conflict("FipInUseByPortForwarding", "Floating IP %s in use by Port Forwarding resources.", floatingIPID)
}

func badForwarding(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "BadRequest", "Bad port_forwarding request: "+format+".", args...)
}

func savePortForwarding(r *region, who caller, old, f *portForwarding, given attributes) *refusal {
	p, err := ports.find(r, who, f.PortID)
	if err != nil {
		return err
	}
	if old != nil && old.PortID != f.PortID && !given.has("internal_ip_address") && len(p.FixedIPs) > 0 {
		f.Address = p.FixedIPs[0].Address
	}
	if rowsOf[portForwarding](r).any(f.collides) {
		return badForwarding("There is a port collision with the external_port_range or the internal_port_range")
	}
	ip := r.floatingIPs[f.FloatingIPID]
	i := slices.IndexFunc(p.FixedIPs, func(fixed fixedIP) bool { return fixed.Address == f.Address })
	switch {
	case ip.PortID != "":
		return conflict("FloatingIPPortAlreadyAssociated", "Cannot associate floating IP %s with port %s.", ip.Address, p.ID)
	case i < 0:
		return badForwarding("Requested internal IP address %s is not suitable for internal neutron port %s", f.Address, p.ID)
	}
	return when(r.wayOut(p.FixedIPs[i].SubnetID, ip.NetworkID) == nil,
		badForwarding("External network %s is not reachable from subnet %s. Cannot set Port forwarding for port %s", ip.NetworkID, p.FixedIPs[i].SubnetID, p.ID))
}

func (f *portForwarding) collides(other *portForwarding) bool {
	outside := other.FloatingIPID == f.FloatingIPID && other.ExternalPort == f.ExternalPort
	inside := other.PortID == f.PortID && other.Address == f.Address && other.InternalPort == f.InternalPort
	return other.ID != f.ID && other.Protocol == f.Protocol && (outside || inside)
}

func (r *region) forwardingsOf(floatingIPID string) []*portForwarding {
	return rowsOf[portForwarding](r).where(func(f *portForwarding) bool { return f.FloatingIPID == floatingIPID })
}

// abridged is a forwarding as its floating IP shows it.
func (f *portForwarding) abridged() attributes {
	return attributes{
		"id": f.ID, "protocol": f.Protocol, "external_port": f.ExternalPort,
		"internal_port_id": f.PortID, "internal_ip_address": f.Address, "internal_port": f.InternalPort,
	}
}

// forwardsInto reports whether a floating IP forwards to an address on the subnet.
func (r *region) forwardsInto(subnetID string) bool {
	return rowsOf[portForwarding](r).any(func(f *portForwarding) bool { return r.ports[f.PortID].on(subnetID) != nil })
}
