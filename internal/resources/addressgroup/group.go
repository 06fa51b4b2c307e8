// Package addressgroup is holdfast_address_group.
package addressgroup

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type group = cloud.AddressGroup

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[group]{
	Doc:    "A set of CIDRs that security group rules name by `remote_address_group_id`. Neutron cannot tag it, so `default_tags` do not apply.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[group]{
		field.Of("addresses", field.Set(field.CIDR), func(g *group) *cloud.Opt[[]string] { return &g.Addresses }, field.Required,
			"Exactly the group's CIDRs. One address is written as `192.0.2.7/32`."),
	},
	Duplicate: kind.SameName[group],
	Blockers: func(ctx context.Context, region *view.Region, g group) ([]string, error) {
		return kind.Blocking(ctx, region, cloud.Query{}, func(rule cloud.Rule) (string, bool) {
			return cloud.Label(rule) + " of security group " + rule.GroupID, rule.RemoteAddressGroupID == g.ID
		})
	},
	Cascades: refs.Shares[group],
}).Lacking(kind.Tags, kind.AllTags)
