package cloud

// The kinds that shape traffic.
const (
	KindQoSPolicy            Kind = "qos_policy"
	KindBandwidthLimitRule   Kind = "qos_bandwidth_limit_rule"
	KindDSCPMarkingRule      Kind = "qos_dscp_marking_rule"
	KindMinimumBandwidthRule Kind = "qos_minimum_bandwidth_rule"
)

// QoSPolicy is a set of rules that networks, ports, routers and floating IPs refer to.
type QoSPolicy struct {
	Meta
	Shared, Default Opt[bool]
	// Rules are of all types, also those that Holdfast does not manage.
	Rules []Ref
}

// Kind implements [Object].
func (QoSPolicy) Kind() Kind { return KindQoSPolicy }

// Extension implements [Object].
func (QoSPolicy) Extension() Extension { return "qos" }

// ListedAtOnce implements [Object].
func (QoSPolicy) ListedAtOnce() bool { return true }

// QoSRule is what the rules of a policy have in common.
type QoSRule struct {
	Meta
	PolicyID string
	// Direction is unset for a type that has none.
	Direction Opt[string]
}

// Extension implements [Object].
func (QoSRule) Extension() Extension { return "qos" }

// ListedAtOnce implements [Object].
func (QoSRule) ListedAtOnce() bool { return true }

// Key implements [Object].
func (r QoSRule) Key() string { return r.PolicyID + "/" + r.ID }

// Parent implements [Object].
func (r QoSRule) Parent() Ref { return Ref{KindQoSPolicy, r.PolicyID} }

func (r *QoSRule) qosRule() *QoSRule { return r }

// QoSRuleOf gives write access to the [QoSRule] in a rule of any type.
func QoSRuleOf[T Object](rule *T) *QoSRule {
	return any(rule).(interface{ qosRule() *QoSRule }).qosRule()
}

// BandwidthLimitRule caps the traffic in one direction.
type BandwidthLimitRule struct {
	QoSRule
	MaxKbps, MaxBurstKbps Opt[int64]
}

// Kind implements [Object].
func (BandwidthLimitRule) Kind() Kind { return KindBandwidthLimitRule }

// DSCPMarkingRule marks outgoing packets.
type DSCPMarkingRule struct {
	QoSRule
	Mark Opt[int64]
}

// Kind implements [Object].
func (DSCPMarkingRule) Kind() Kind { return KindDSCPMarkingRule }

// MinimumBandwidthRule guarantees a rate in one direction.
type MinimumBandwidthRule struct {
	QoSRule
	MinKbps Opt[int64]
}

// Kind implements [Object].
func (MinimumBandwidthRule) Kind() Kind { return KindMinimumBandwidthRule }
