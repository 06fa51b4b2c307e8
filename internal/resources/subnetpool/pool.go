// Package subnetpool is holdfast_subnet_pool.
package subnetpool

import (
	"context"
	"math"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type pool = cloud.SubnetPool

func length(name string, at func(*pool) *cloud.Opt[int64], doc string) field.Field[pool] {
	return field.Of(name, field.Number(1, 128), at, field.Filterable, doc)
}

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[pool]{
	Doc:    "Ranges that subnets take their CIDRs from, by `subnetpool_id`. It needs a name.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[pool]{
		field.Of("prefixes", field.Set(field.CIDR).Normalized(merged), func(p *pool) *cloud.Opt[[]string] { return &p.Prefixes }, field.Required,
			"The ranges, all of one IP version. Neutron merges adjacent ones, which is no change. A range that no subnet uses can be taken out."),
		field.Derived("ip_version", field.Number(4, 6), func(p pool) int64 { return p.IPVersion }, field.Filterable, "4 or 6."),
		length("default_prefixlen", func(p *pool) *cloud.Opt[int64] { return &p.DefaultLength }, "The prefix length of a subnet that asks for none. By default `min_prefixlen`."),
		length("min_prefixlen", func(p *pool) *cloud.Opt[int64] { return &p.MinLength }, "The shortest prefix length of a subnet. By default 8, or 64 in IPv6."),
		length("max_prefixlen", func(p *pool) *cloud.Opt[int64] { return &p.MaxLength }, "The longest prefix length of a subnet. By default 32, or 128 in IPv6."),
		field.CloudDefault(field.Of("default_quota", field.Number(0, math.MaxInt32), func(p *pool) *cloud.Opt[int64] { return &p.Quota }, field.Filterable,
			"How much each project may take: addresses in IPv4, /64 subnets in IPv6. 0 means no limit."), int64(0)),
		field.Of("address_scope_id", field.Text(field.OrNone(field.UUID)), func(p *pool) *cloud.Opt[string] { return &p.AddressScopeID }, field.Clearable|field.Filterable,
			"The UUID of its address scope.").RefersTo(cloud.KindAddressScope),
		refs.SharedField(func(p *pool) *cloud.Opt[bool] { return &p.Shared }, field.Immutable),
		field.CloudDefault(field.Of("is_default", field.Flag, func(p *pool) *cloud.Opt[bool] { return &p.Default }, field.Filterable,
			"Whether it is the cloud's default pool for its IP version, which takes an admin."), false),
		refs.ExtraField[pool](),
	},
	Validate:     validate,
	Validates:    []string{"name", "prefixes"},
	Duplicate:    kind.SameName[pool],
	AdjustUpdate: growThenShrink,
	CheckPlan:    replaceForOtherVersion,
	Blockers: func(ctx context.Context, region *view.Region, p pool) ([]string, error) {
		return kind.Blocking(ctx, region, cloud.Query{}, func(s cloud.Subnet) (string, bool) {
			return cloud.Label(s) + ", " + s.CIDR.Value, s.SubnetPoolID.Value == p.ID
		})
	},
	Cascades: refs.Shares[pool],
})

func validate(p pool) error {
	switch versions := slices.Compact(cloud.Each(p.Prefixes.Value, cloud.IPVersion)); {
	case len(versions) == 0:
		return kind.Invalid("prefixes", "A pool needs at least one prefix.")
	case len(versions) > 1:
		return kind.Invalid("prefixes", "They mix IPv4 and IPv6. Make a pool for each.")
	case p.MinLength.Value > p.DefaultLength.Or(p.MaxLength.Or(128)) || p.DefaultLength.Value > p.MaxLength.Or(128):
		return kind.Invalid("min_prefixlen", "The lengths are out of order. Keep min_prefixlen <= default_prefixlen <= max_prefixlen.")
	}
	return kind.NeedsName(p)
}

func replaceForOtherVersion(_ context.Context, _ *view.Region, prior, planned pool) kind.PlanWarning {
	if len(prior.Prefixes.Value) == 0 || len(planned.Prefixes.Value) == 0 || cloud.IPVersion(planned.Prefixes.Value[0]) == cloud.IPVersion(prior.Prefixes.Value[0]) {
		return kind.PlanWarning{}
	}
	return kind.PlanWarning{Replace: true, Summary: "A subnet pool is replaced to change its IP version", Detail: "Neutron cannot change that of " + cloud.Label(prior) + "."}
}
