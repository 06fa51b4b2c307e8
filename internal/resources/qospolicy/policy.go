// Package qospolicy is holdfast_qos_policy.
package qospolicy

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type policy = cloud.QoSPolicy

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[policy]{
	Doc:    "A QoS policy, which networks, ports, routers and floating IPs name by its UUID. Its rules are resources of their own. Most clouds let only admins make one.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[policy]{
		refs.SharedField(func(p *policy) *cloud.Opt[bool] { return &p.Shared }, 0),
		field.CloudDefault(field.Of("is_default", field.Flag, func(p *policy) *cloud.Opt[bool] { return &p.Default }, field.Filterable,
			"Whether the project's new networks get it unasked."), false),
		refs.ExtraField[policy](),
	},
	Duplicate: kind.SameName[policy],
	Blockers:  users,
	Cascades:  cascades,
})

func users(ctx context.Context, region *view.Region, p policy) ([]string, error) {
	networks, networksErr := kind.Blocking(ctx, region, cloud.Query{}, func(n cloud.Network) (string, bool) { return cloud.Label(n), n.QoSPolicyID.Value == p.ID })
	ports, portsErr := refs.BlockingPorts(ctx, region, "", func(port cloud.Port) bool { return port.QoSPolicyID.Value == p.ID })
	return slices.Concat(networks, ports), cmp.Or(networksErr, portsErr)
}

// cascades are the policy's rules and shares.
func cascades(ctx context.Context, region *view.Region, p policy) ([]kind.Dependent, error) {
	current, err := view.Of[policy](region).GetRecent(ctx, p)
	if err != nil {
		return nil, err
	}
	dependents, err := refs.Shares(ctx, region, p)
	for _, rule := range current.Rules {
		dependents = append(dependents, kind.Dependent{Ref: rule, Description: rule.Kind.Noun() + " " + rule.ID})
	}
	return dependents, err
}
