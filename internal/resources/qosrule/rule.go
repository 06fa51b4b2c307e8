// Package qosrule is the three resources for the rules of a QoS policy.
package qosrule

import (
	"context"
	"math"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
)

type (
	limit   = cloud.BandwidthLimitRule
	marking = cloud.DSCPMarkingRule
	minimum = cloud.MinimumBandwidthRule
)

const egress = "egress"

var rate = field.Number(0, math.MaxInt32)

// BandwidthLimit describes holdfast_qos_bandwidth_limit_rule.
var BandwidthLimit = kind.Define(directed(rule("Caps the traffic in one direction. A policy has at most one for each.",
	field.Of("max_kbps", rate, func(r *limit) *cloud.Opt[int64] { return &r.MaxKbps }, field.Required|field.Filterable, "The rate, in kilobits a second."),
	field.CloudDefault(field.Of("max_burst_kbps", rate, func(r *limit) *cloud.Opt[int64] { return &r.MaxBurstKbps }, field.Filterable,
		"The burst, in kilobits. 0 leaves it to the cloud."), int64(0)),
)))

// MinimumBandwidth describes holdfast_qos_minimum_bandwidth_rule.
var MinimumBandwidth = kind.Define(directed(rule("Guarantees a rate in one direction. A policy has at most one for each.",
	field.Of("min_kbps", rate, func(r *minimum) *cloud.Opt[int64] { return &r.MinKbps }, field.Required|field.Filterable, "The rate, in kilobits a second."),
)))

// DSCPMarking describes holdfast_qos_dscp_marking_rule.
var DSCPMarking = kind.Define(single(rule("Marks outgoing packets. A policy has at most one.",
	field.Of("dscp_mark", field.Number(0, 63), func(r *marking) *cloud.Opt[int64] { return &r.Mark }, field.Required|field.Filterable,
		"The mark. Neutron takes those of the standard classes, such as 26 or 46."),
)))

func rule[T cloud.Object](doc string, fields ...field.Field[T]) kind.Kind[T] {
	return kind.Kind[T]{
		Doc:    doc + " Most clouds let only admins make one.",
		Lookup: true,
		Fields: append(fields, field.Plain("qos_policy_id", field.Text(field.UUID), func(r *T) *string { return &cloud.QoSRuleOf(r).PolicyID },
			field.Required|field.Immutable|field.Filterable, "The policy's UUID.").RefersTo(cloud.KindQoSPolicy)),
		Imports: []kind.ImportFormat[T]{inPolicy("policy/UUID", func(r T, parts []string) bool { return r.Base().ID == parts[1] }, importid.UUID)},
		Duplicate: func(spec, other T) bool {
			return spec.Parent().ID != "" && spec.Parent() == other.Parent() && cloud.QoSRuleOf(&spec).Direction == cloud.QoSRuleOf(&other).Direction
		},
		NaturalKey: kind.Always[T],
		Relations:  kind.Relations[T]{Nature: kind.Nature{Role: kind.Part}},
	}
}

// directed completes a type of which a policy has one rule for each direction.
func directed[T cloud.Object](k kind.Kind[T]) kind.Kind[T] {
	direction := func(r *T) *cloud.Opt[string] { return &cloud.QoSRuleOf(r).Direction }
	k.Fields = append(k.Fields, field.CloudDefault(field.Of("direction", field.Text(field.OneOf(egress, "ingress")), direction, field.Filterable,
		"`egress`, the default, or `ingress`, as the instance sees it.").DefaultFrom(func(config T) T {
		*direction(&config) = cloud.Some(egress)
		return config
	}), egress))
	k.Imports = append(k.Imports, inPolicy("policy/direction", func(r T, parts []string) bool { return strings.EqualFold(direction(&r).Value, parts[1]) }, importid.Text))
	return k
}

// single completes a type of which a policy has one rule.
func single[T cloud.Object](k kind.Kind[T]) kind.Kind[T] {
	k.Imports = append(k.Imports, inPolicy("policy-name", func(T, []string) bool { return true }))
	return k
}

// inPolicy is an import ID that starts with the policy's name or UUID.
func inPolicy[T cloud.Object](pattern string, match func(rule T, parts []string) bool, rest ...importid.Part) kind.ImportFormat[T] {
	return kind.ImportFormat[T]{
		Pattern: pattern, Parts: append([]importid.Part{importid.Text}, rest...), Regional: !slices.Contains(rest, importid.UUID),
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]T, error) {
			policies, err := kind.Identified[cloud.QoSPolicy](ctx, scope, parts[0])
			if err != nil {
				return nil, err
			}
			return kind.Children(ctx, scope.Region, policies, func(r T) bool { return match(r, parts) })
		},
	}
}
