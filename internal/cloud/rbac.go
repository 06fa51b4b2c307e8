package cloud

// KindRBACPolicy is the kind of an [RBACPolicy].
const KindRBACPolicy Kind = "share"

// SharedKinds are the kinds that an [RBACPolicy] can share, by Neutron's word for them.
var SharedKinds = map[string]Kind{
	"address_group": KindAddressGroup, "address_scope": KindAddressScope, "network": KindNetwork,
	"qos_policy": KindQoSPolicy, "security_group": KindSecurityGroup, "subnetpool": KindSubnetPool,
}

// RBACPolicy gives another project access to an object of any kind. A [Share] is one for a network.
type RBACPolicy struct {
	Meta
	ObjectType, ObjectID  string
	TargetProject, Action Opt[string]
}

// Kind implements [Object].
func (RBACPolicy) Kind() Kind { return KindRBACPolicy }

// Extension implements [Object].
func (RBACPolicy) Extension() Extension { return "rbac-policies" }

// ListedAtOnce implements [Object].
func (RBACPolicy) ListedAtOnce() bool { return true }

// Parent implements [Object].
func (p RBACPolicy) Parent() Ref { return Ref{SharedKinds[p.ObjectType], p.ObjectID} }
