package cloud

// The kinds that make up a network.
const (
	KindNetwork Kind = "network"
	KindSubnet  Kind = "subnet"
	KindPort    Kind = "port"
	KindShare   Kind = "network_share"
)

// Network is a layer 2 network in one region.
type Network struct {
	Meta
	VLAN              Opt[int64]
	PhysicalNetwork   Opt[string]
	OVHID             Opt[string]
	MTU               Opt[int64]
	PortSecurity      Opt[bool]
	AdminStateUp      Opt[bool]
	Shared            Opt[bool]
	External          Opt[bool]
	TransparentVLAN   Opt[bool]
	DNSDomain         Opt[string]
	QoSPolicyID       Opt[string]
	AvailabilityZones Opt[[]string]
	SubnetIDs         []string
}

// Kind implements [Object].
func (Network) Kind() Kind { return KindNetwork }

// Subnet is an address range on a network.
type Subnet struct {
	Meta
	NetworkID       string
	CIDR            Opt[string]
	IPVersion       Opt[int64]
	SubnetPoolID    Opt[string]
	PrefixLength    Opt[int64]
	DHCP            Opt[bool]
	EnableGateway   Opt[bool]
	GatewayIP       Opt[string]
	Pools           Opt[[]Pool]
	DNSServers      Opt[[]string]
	HostRoutes      Opt[[]Hop]
	IPv6AddressMode Opt[string]
	IPv6RAMode      Opt[string]
	PublishFixedIPs Opt[bool]
	ServiceTypes    Opt[[]string]
	SegmentID       Opt[string]
}

// Kind implements [Object].
func (Subnet) Kind() Kind { return KindSubnet }

// Parent implements [Object].
func (s Subnet) Parent() Ref { return Ref{KindNetwork, s.NetworkID} }

// WithDerived fills in the values that restate the CIDR and the gateway.
func (s Subnet) WithDerived() Subnet {
	s.EnableGateway = Some(s.GatewayIP.Value != "")
	s.PrefixLength = Some(int64(Prefix(s.CIDR.Value).Bits()))
	s.IPVersion = Some(IPVersion(s.CIDR.Value))
	return s
}

// Pool is an inclusive range of addresses.
type Pool struct{ Start, End string }

// Hop sends a destination's traffic to an address.
type Hop struct{ Destination, NextHop string }

// Port is an attachment point on a network.
type Port struct {
	Meta
	NetworkID        string
	MAC              Opt[string]
	FixedIPs         Opt[[]FixedIP]
	SecurityGroupIDs Opt[[]string]
	AddressPairs     Opt[[]AddressPair]
	DHCPOptions      Opt[[]DHCPOption]
	PortSecurity     Opt[bool]
	AdminStateUp     Opt[bool]
	DeviceID         Opt[string]
	DeviceOwner      Opt[string]
	DNSName          Opt[string]
	QoSPolicyID      Opt[string]
	VNICType         Opt[string]
	DNSDomain        Opt[string]
	HostID           Opt[string]
	// Profile is a JSON object, or "" for an empty one.
	Profile Opt[string]
}

// Kind implements [Object].
func (Port) Kind() Kind { return KindPort }

// Parent implements [Object].
func (p Port) Parent() Ref { return Ref{KindNetwork, p.NetworkID} }

// FixedIP is an address on a subnet. In a request either part may be empty.
type FixedIP struct{ SubnetID, Address string }

// AddressPair is a further source address that a port may use.
type AddressPair struct{ Address, MAC string }

// DHCPOption is an option served to one port.
type DHCPOption struct {
	Name, Value string
	IPVersion   int64
}

// Share gives another project access to a network.
type Share struct {
	Meta
	NetworkID     string
	TargetProject Opt[string]
	Action        Opt[string]
}

// Kind implements [Object].
func (Share) Kind() Kind { return KindShare }

// Extension implements [Object].
func (Share) Extension() Extension { return "rbac-policies" }

// Parent implements [Object].
func (s Share) Parent() Ref { return Ref{KindNetwork, s.NetworkID} }
