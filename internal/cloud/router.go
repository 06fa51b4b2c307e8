package cloud

// The kinds that route traffic.
const (
	KindRouter      Kind = "router"
	KindInterface   Kind = "router_interface"
	KindRoute       Kind = "router_route"
	KindFloatingIP  Kind = "floating_ip"
	KindAssociation Kind = "floating_ip_association"
)

// Router joins subnets, and may lead to an external network. OVHcloud calls it a gateway.
type Router struct {
	Meta
	AdminStateUp      Opt[bool]
	ExternalNetworkID Opt[string]
	SNAT              Opt[bool]
	ExternalIPs       Opt[[]FixedIP]
	GatewaySize       Opt[string]
	QoSPolicyID       Opt[string]
	Distributed       Opt[bool]
	AvailabilityZones Opt[[]string]
	FlavorID          Opt[string]
	Routes            Opt[[]Hop]
	// ExtraGateways are its ways out beside the first. ECMP spreads traffic over all, and BFD watches them.
	ExtraGateways Opt[[]Gateway]
	ECMP, BFD     Opt[bool]
	// SubnetChoices are the external subnets to try at creation.
	SubnetChoices Opt[[]string]
	// Interfaces is filled in for lookups only.
	Interfaces []Interface
}

// Kind implements [Object].
func (Router) Kind() Kind { return KindRouter }

// Extension implements [Object].
func (Router) Extension() Extension { return "router" }

// Gateway is one of a router's ways out.
type Gateway struct {
	NetworkID string
	IPs       []FixedIP
}

// Gateways are the first way out, and then the others.
func (r Router) Gateways() []Gateway {
	if r.ExternalNetworkID.Value == "" {
		return nil
	}
	return append([]Gateway{{r.ExternalNetworkID.Value, r.ExternalIPs.Value}}, r.ExtraGateways.Value...)
}

// ExternalAddresses are those of all its gateways.
func (r Router) ExternalAddresses() []string { return GatewayAddresses(r.Gateways()) }

// GatewayAddresses are the gateways' addresses, in their order.
func GatewayAddresses(gateways []Gateway) (addresses []string) {
	for _, gateway := range gateways {
		addresses = append(addresses, Each(gateway.IPs, func(ip FixedIP) string { return ip.Address })...)
	}
	return addresses
}

// Interface attaches a subnet to a router. Its ID is its port's, which IPv6 subnets can share.
type Interface struct {
	Meta
	RouterID string
	SubnetID string
	PortID   string
	Address  string
	// ForceDestroy allows removing the routes that keep the interface from being detached.
	ForceDestroy bool
}

// Kind implements [Object].
func (Interface) Kind() Kind { return KindInterface }

// Extension implements [Object].
func (Interface) Extension() Extension { return "router" }

// Key implements [Object].
func (i Interface) Key() string { return i.RouterID + "/" + i.SubnetID }

// Parent implements [Object].
func (i Interface) Parent() Ref { return Ref{KindRouter, i.RouterID} }

// Route is one static route of a router. It has no UUID, so its ID is its key.
type Route struct {
	Meta
	RouterID string
	Hop
}

// Kind implements [Object].
func (Route) Kind() Kind { return KindRoute }

// Extension implements [Object]. Writes need extraroute-atomic too, which OVN has and does not list.
func (Route) Extension() Extension { return "extraroute" }

// Key implements [Object].
func (r Route) Key() string {
	return r.RouterID + "/" + CanonicalCIDR(r.Destination) + "/" + CanonicalAddress(r.NextHop)
}

// Parent implements [Object].
func (r Route) Parent() Ref { return Ref{KindRouter, r.RouterID} }

// FloatingIP is an address on an external network.
type FloatingIP struct {
	Meta
	ExternalNetworkID string
	Address           Opt[string]
	SubnetID          Opt[string]
	PortID            Opt[string]
	FixedIP           Opt[string]
	DNSName           Opt[string]
	DNSDomain         Opt[string]
	RouterID          string
	// QoSPolicyID is no argument. It is read so that an update can keep it.
	QoSPolicyID string
	// SubnetChoices are the external subnets to try at creation.
	SubnetChoices Opt[[]string]
}

// Kind implements [Object].
func (FloatingIP) Kind() Kind { return KindFloatingIP }

// Extension implements [Object].
func (FloatingIP) Extension() Extension { return "router" }

// Association binds a floating IP to a port. Its ID is the floating IP's.
type Association struct {
	Meta
	Address string
	PortID  Opt[string]
	FixedIP Opt[string]
	// QoSPolicyID is the floating IP's, which a change of the binding must keep.
	QoSPolicyID string
}

// Kind implements [Object].
func (Association) Kind() Kind { return KindAssociation }

// Extension implements [Object].
func (Association) Extension() Extension { return "router" }

// Parent implements [Object].
func (a Association) Parent() Ref { return Ref{KindFloatingIP, a.ID} }
