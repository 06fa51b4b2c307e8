// Package portsecuritygroups is holdfast_port_security_groups.
package portsecuritygroups

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
)

type groups = cloud.PortSecurityGroups

const groupIDs = "security_group_ids"

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[groups]{
	Doc: "Puts security groups on a port that something else owns, such as a load balancer's or an instance's. Destroying it takes " +
		"them off and keeps the port. An import lists all the port's groups, so the next plan takes off those that the configuration lacks.",
	Fields: field.Table[groups]{
		field.Plain("port_id", field.Text(field.UUID), func(g *groups) *string { return &g.ID }, field.Required|field.Immutable, "The port's UUID.").RefersTo(cloud.KindPort),
		kind.IDField[groups]("The port's UUID."),
		field.Of(groupIDs, field.Set(field.UUID), func(g *groups) *cloud.Opt[[]string] { return &g.GroupIDs }, field.Required,
			"The UUIDs of the groups to keep on the port.").RefersTo(cloud.KindSecurityGroup).DependsOn("enforce"),
		field.CloudDefault(field.Of("enforce", field.Flag, func(g *groups) *cloud.Opt[bool] { return &g.Enforce }, 0,
			"Whether the port has these groups and no others. By default its other groups are left alone.").
			DefaultFrom(func(groups) groups { return groups{Enforce: cloud.Some(false)} }), false),
		field.Of("all_security_group_ids", field.Set(field.UUID), func(g *groups) *cloud.Opt[[]string] { return &g.AllGroupIDs }, field.Computed,
			"Every group that the port has.").DependsOn(groupIDs, "enforce"),
	},
	Imports: []kind.ImportFormat[groups]{kind.ByUUID[groups](), {
		Pattern: "port-name", Parts: []importid.Part{importid.Text}, Regional: true,
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]groups, error) {
			ports, err := kind.Identified[cloud.Port](ctx, scope, parts[0])
			if err != nil {
				return nil, err
			}
			return kind.Children(ctx, scope.Region, ports, kind.Always[groups])
		},
	}},
	// A create makes no object, and can be repeated on a port that has the groups already.
	Duplicate:   func(_, _ groups) bool { return false },
	MergeStored: keepOwn,
	AdjustUpdate: func(prior, _ groups, change *groups) {
		change.Enforce, change.DropGroupIDs = cmp.Or(change.Enforce, prior.Enforce), prior.GroupIDs.Value
	},
	CloudOwned: kind.Always[groups],
	Relations:  kind.Relations[groups]{Nature: kind.Nature{Role: kind.Restatement}},
})

// keepOwn tells the resource's groups from the port's others.
func keepOwn(stored groups, fresh *groups) {
	fresh.Enforce = cloud.Some(fresh.Enforce.Or(stored.Enforce.Value))
	if stored.GroupIDs.Set && !fresh.Enforce.Value {
		fresh.GroupIDs.Value = cloud.Where(fresh.GroupIDs.Value, func(id string) bool { return slices.Contains(stored.GroupIDs.Value, id) })
	}
}
