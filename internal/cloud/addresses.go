package cloud

// The kinds that hold ranges of addresses.
const (
	KindAddressGroup Kind = "address_group"
	KindAddressScope Kind = "address_scope"
	KindSubnetPool   Kind = "subnet_pool"
)

// AddressGroup is a set of CIDRs that security group rules can name.
type AddressGroup struct {
	Meta
	Addresses Opt[[]string]
}

// Kind implements [Object].
func (AddressGroup) Kind() Kind { return KindAddressGroup }

// Extension implements [Object].
func (AddressGroup) Extension() Extension { return "address-group" }

// ListedAtOnce implements [Object].
func (AddressGroup) ListedAtOnce() bool { return true }

// AddressScope is a space in which the addresses of subnet pools do not overlap.
type AddressScope struct {
	Meta
	IPVersion Opt[int64]
	Shared    Opt[bool]
}

// Kind implements [Object].
func (AddressScope) Kind() Kind { return KindAddressScope }

// Extension implements [Object].
func (AddressScope) Extension() Extension { return "address-scope" }

// ListedAtOnce implements [Object].
func (AddressScope) ListedAtOnce() bool { return true }

// SubnetPool is ranges that subnets take their CIDRs from.
type SubnetPool struct {
	Meta
	Prefixes                            Opt[[]string]
	IPVersion                           int64
	DefaultLength, MinLength, MaxLength Opt[int64]
	Quota                               Opt[int64]
	AddressScopeID                      Opt[string]
	Shared, Default                     Opt[bool]
	// DropPrefixes are the ranges that an update takes out, after it has set Prefixes.
	DropPrefixes []string
}

// Kind implements [Object].
func (SubnetPool) Kind() Kind { return KindSubnetPool }

// Extension implements [Object].
func (SubnetPool) Extension() Extension { return "subnet_allocation" }

// ListedAtOnce implements [Object].
func (SubnetPool) ListedAtOnce() bool { return true }
