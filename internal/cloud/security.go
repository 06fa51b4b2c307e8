package cloud

import (
	"fmt"
	"strings"
	"time"
)

// The kinds that filter traffic.
const (
	KindSecurityGroup Kind = "security_group"
	KindRule          Kind = "security_group_rule"
)

// SecurityGroup is a set of rules that ports refer to.
type SecurityGroup struct {
	Meta
	Stateful Opt[bool]
	Rules    []Rule
	// DeleteDefaultRules asks for the rules that the cloud gave a new group to be removed.
	DeleteDefaultRules Opt[bool]
	// InheritedRuleIDs are the rules that the group had when it was created or imported.
	InheritedRuleIDs Opt[[]string]
	// UnmanagedRuleIDs are the rules added since by anything but Holdfast.
	UnmanagedRuleIDs     Opt[[]string]
	RemoveUnmanagedRules bool
	// DropRuleIDs are the rules that an update deletes.
	DropRuleIDs []string
}

// Kind implements [Object].
func (SecurityGroup) Kind() Kind { return KindSecurityGroup }

// Extension implements [Object].
func (SecurityGroup) Extension() Extension { return "security-group" }

// DefaultRules are those that the cloud made along with the group, and that are still there.
func (g SecurityGroup) DefaultRules() []Rule {
	const sameRequest = time.Second // Neutron's times are in whole seconds
	return Where(g.Rules, func(rule Rule) bool {
		allowsAll := rule.Direction == "egress" && rule.Protocol == AnyProtocol && Prefix(rule.RemotePrefix).Bits() == 0
		return allowsAll && rule.Description.Value == "" && rule.Created.Sub(g.Created) <= sameRequest
	})
}

// The spellings of "no restriction" in a rule that a store returns.
const (
	AnyProtocol = "any"
	AnyIPv4     = "0.0.0.0/0"
	AnyIPv6     = "::/0"
	FirstPort   = 1
	LastPort    = 65535
)

// Rule lets some traffic into or out of a security group.
type Rule struct {
	Meta
	GroupID   string
	Direction string
	EtherType string
	Protocol  string
	// PortMin and PortMax are the type and code for ICMP, where 0 is not the same as unset.
	PortMin              Opt[int64]
	PortMax              Opt[int64]
	RemotePrefix         string
	RemoteGroupID        string
	RemoteAddressGroupID string
}

// Kind implements [Object].
func (Rule) Kind() Kind { return KindRule }

// Extension implements [Object].
func (Rule) Extension() Extension { return "security-group" }

// Parent implements [Object].
func (r Rule) Parent() Ref { return Ref{KindSecurityGroup, r.GroupID} }

// SpeltOut is the rule with explicit values for "any protocol", "any port" and "any address".
func (r Rule) SpeltOut() Rule {
	if r.Protocol == "" {
		r.Protocol = AnyProtocol
	}
	if r.EtherType == "" {
		r.EtherType = fmt.Sprintf("IPv%d", IPVersion(r.RemotePrefix))
	}
	if HasPorts(r.Protocol) && !r.PortMin.Set && !r.PortMax.Set {
		r.PortMin, r.PortMax = Some[int64](FirstPort), Some[int64](LastPort)
	}
	if r.RemotePrefix == "" && r.RemoteGroupID == "" && r.RemoteAddressGroupID == "" {
		r.RemotePrefix = AnyIPv4
		if r.EtherType == "IPv6" {
			r.RemotePrefix = AnyIPv6
		}
	}
	return r
}

// Summary is the rule in a few words, such as "ingress tcp 22 0.0.0.0/0".
func (r Rule) Summary() string {
	words := []string{r.Direction, r.Protocol}
	if all := r.PortMin == Some[int64](FirstPort) && r.PortMax == Some[int64](LastPort); r.PortMin.Set && !all {
		ports := fmt.Sprint(r.PortMin.Value)
		if r.PortMax.Set && r.PortMax != r.PortMin {
			ports += fmt.Sprint("-", r.PortMax.Value)
		}
		words = append(words, ports)
	}
	return strings.Join(append(words, r.RemotePrefix+r.RemoteGroupID+r.RemoteAddressGroupID), " ")
}
