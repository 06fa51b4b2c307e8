// Package addressscope is holdfast_address_scope.
package addressscope

import (
	"cmp"
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type scope = cloud.AddressScope

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[scope]{
	Doc: "A space in which the prefixes of subnet pools cannot overlap. Neutron cannot tag or describe it, so its name is all " +
		"that finds it after a lost reply: it needs one, and a second scope of the same name and IP version is refused.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[scope]{
		field.CloudDefault(field.Of("ip_version", field.Number(4, 6), func(s *scope) *cloud.Opt[int64] { return &s.IPVersion }, field.Immutable|field.Filterable,
			"4 or 6. By default 4.").DefaultFrom(func(scope) scope { return scope{IPVersion: cloud.Some[int64](4)} }), int64(4)),
		refs.SharedField(func(s *scope) *cloud.Opt[bool] { return &s.Shared }, 0),
	},
	Validate: func(s scope) error {
		if s.IPVersion.Value == 5 {
			return kind.Invalid("ip_version", "There is no IP version 5. Use 4 or 6.")
		}
		return kind.NeedsName(s)
	},
	Validates: []string{"name"},
	Duplicate: func(spec, other scope) bool {
		return kind.SameName(spec, other) && spec.IPVersion == other.IPVersion && cmp.Or(spec.ProjectID, other.ProjectID) == other.ProjectID
	},
	// Another project's scope of the same name is not in the way.
	CompleteSpec: func(ctx context.Context, region *view.Region, spec *scope) (err error) {
		spec.ProjectID, err = region.Project(ctx)
		return err
	},
	Blockers: func(ctx context.Context, region *view.Region, s scope) ([]string, error) {
		return kind.Blocking(ctx, region, cloud.Query{}, func(pool cloud.SubnetPool) (string, bool) {
			return cloud.Label(pool), pool.AddressScopeID.Value == s.ID
		})
	},
	Cascades: refs.Shares[scope],
}).Lacking(kind.Description, kind.Tags, kind.AllTags)
