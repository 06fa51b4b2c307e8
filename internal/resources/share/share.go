// Package share is holdfast_share.
package share

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type share = cloud.RBACPolicy

const asShared = "access_as_shared"

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[share]{
	Doc: "Lets another project use an object, through a Neutron RBAC policy. For a network it does the same as `holdfast_network_share`.",
	Fields: field.Table[share]{
		field.Plain("object_type", field.Text(field.OneOf(slices.Sorted(maps.Keys(cloud.SharedKinds))...)), func(s *share) *string { return &s.ObjectType },
			field.Required|field.Immutable|field.Filterable, "`address_group`, `address_scope`, `network`, `qos_policy`, `security_group` or `subnetpool`."),
		field.Plain("object_id", field.Text(field.UUID), func(s *share) *string { return &s.ObjectID }, field.Required|field.Immutable|field.Filterable, "The object's UUID."),
		field.Of("target_project_id", field.Text(field.Project), func(s *share) *cloud.Opt[string] { return &s.TargetProject }, field.Required|field.Filterable,
			"The other project's ID. Neutron does not check that it exists. `*`, for all projects, takes an admin."),
		field.CloudDefault(field.Of("action", field.Text(field.OneOf(asShared, "access_as_external")), func(s *share) *cloud.Opt[string] { return &s.Action }, field.Immutable,
			"`access_as_shared`, the default, lets it use the object. `access_as_external` lets its routers use a network as their way out.").
			DefaultFrom(func(share) share { return share{Action: cloud.Some(asShared)} }), asShared),
	},
	Imports: []kind.ImportFormat[share]{kind.ByUUID[share](), {
		Pattern: "object/object_type/target-project", Parts: []importid.Part{importid.Text, importid.Text, importid.Text}, Regional: true, Find: find,
	}},
	Validate: func(s share) error {
		if s.Action.Or(asShared) != asShared && s.Parent().Kind != cloud.KindNetwork {
			return kind.Invalid("action", "Only a network can be external. Leave action out.")
		}
		return nil
	},
	Validates: []string{"object_type"},
	Duplicate: func(spec, other share) bool {
		return spec.ObjectID != "" && spec.ObjectID == other.ObjectID && spec.TargetProject == other.TargetProject && spec.Action == other.Action
	},
	NaturalKey: kind.Always[share],
	Blockers: func(ctx context.Context, region *view.Region, s share) ([]string, error) {
		return refs.BlockingPorts(ctx, region, "", func(p cloud.Port) bool {
			return p.ProjectID != s.ProjectID && (p.NetworkID == s.ObjectID || p.QoSPolicyID.Value == s.ObjectID || slices.Contains(p.SecurityGroupIDs.Value, s.ObjectID))
		})
	},
	// Neutron makes the one for all projects itself, and a network's are adopted as holdfast_network_share.
	CloudOwned: func(s share) bool { return s.TargetProject.Value == "*" || s.Parent().Kind == cloud.KindNetwork },
	Relations:  kind.Relations[share]{Nature: kind.Nature{Role: kind.Part}},
})

var finders = map[cloud.Kind]func(context.Context, kind.Scope, string, func(share) bool) ([]share, error){
	cloud.KindAddressGroup: sharesOf[cloud.AddressGroup], cloud.KindAddressScope: sharesOf[cloud.AddressScope], cloud.KindNetwork: refs.OnNetwork[share],
	cloud.KindQoSPolicy: sharesOf[cloud.QoSPolicy], cloud.KindSecurityGroup: sharesOf[cloud.SecurityGroup], cloud.KindSubnetPool: sharesOf[cloud.SubnetPool],
}

func find(ctx context.Context, scope kind.Scope, parts []string) ([]share, error) {
	finder, known := finders[cloud.SharedKinds[parts[1]]]
	if !known {
		return nil, cloud.Fail(cloud.Invalid, "it names no type that Neutron can share", "%q is not a value of object_type. Correct the ID.", parts[1])
	}
	return finder(ctx, scope, parts[0], func(s share) bool { return cloud.CanonicalID(s.TargetProject.Value) == cloud.CanonicalID(parts[2]) })
}

func sharesOf[T cloud.Object](ctx context.Context, scope kind.Scope, nameOrID string, match func(share) bool) ([]share, error) {
	objects, err := kind.Identified[T](ctx, scope, nameOrID)
	if err != nil {
		return nil, err
	}
	return kind.Children(ctx, scope.Region, objects, match)
}
