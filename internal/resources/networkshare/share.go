// Package networkshare is holdfast_network_share.
package networkshare

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type share = cloud.Share

const asShared = "access_as_shared"

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[share]{
	Doc:        "Lets another project use a network, through a Neutron RBAC policy.",
	References: []kind.Reference{refs.Network},
	Fields: append(refs.NetworkFields(func(s *share) *string { return &s.NetworkID }),
		field.Of("target_project_id", field.Text(field.Project), func(s *share) *cloud.Opt[string] { return &s.TargetProject }, field.Required|field.Filterable,
			"The other project's ID. Neutron does not check that it exists. `*`, for all projects, takes an admin."),
		field.CloudDefault(field.Of("action", field.Text(field.OneOf(asShared, "access_as_external")), func(s *share) *cloud.Opt[string] { return &s.Action }, field.Immutable,
			"`access_as_shared`, the default, lets it put ports on the network. `access_as_external` lets its routers use it as their way out.").
			DefaultFrom(func(share) share { return share{Action: cloud.Some(asShared)} }), asShared),
	),
	Imports: []kind.ImportFormat[share]{kind.ByUUID[share](), {
		Pattern: "network/target-project", Parts: []importid.Part{importid.Text, importid.Text}, Regional: true,
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]share, error) {
			return refs.OnNetwork(ctx, scope, parts[0], func(s share) bool { return cloud.CanonicalID(s.TargetProject.Value) == cloud.CanonicalID(parts[1]) })
		},
	}},
	Duplicate: func(spec, other share) bool {
		return spec.NetworkID == other.NetworkID && spec.TargetProject == other.TargetProject && spec.Action == other.Action
	},
	NaturalKey: kind.Always[share],
	Blockers: func(ctx context.Context, region *view.Region, s share) ([]string, error) {
		return refs.BlockingPorts(ctx, region, s.NetworkID, func(port cloud.Port) bool { return port.ProjectID != s.ProjectID })
	},
	// Neutron makes these itself, for a network that is shared or external.
	CloudOwned: func(s share) bool { return s.TargetProject.Value == "*" },
	Relations:  kind.Relations[share]{Nature: kind.Nature{Role: kind.Part}},
})
