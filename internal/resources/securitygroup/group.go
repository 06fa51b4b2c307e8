// Package securitygroup is holdfast_security_group.
package securitygroup

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type group = cloud.SecurityGroup

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[group]{
	Doc:    "A security group. Its rules are `holdfast_security_group_rule` resources; rules that anything else adds are reported.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[group]{
		field.CloudDefault(field.Of("stateful", field.Flag, func(g *group) *cloud.Opt[bool] { return &g.Stateful }, field.Filterable,
			"Whether replies to allowed traffic are allowed too. By default they are."), true),
		field.CloudDefault(field.Of("delete_default_rules", field.Flag, func(g *group) *cloud.Opt[bool] { return &g.DeleteDefaultRules }, field.CreateOnly,
			"Whether to delete the rules that the cloud gives a new group, which allow all outgoing traffic. Turned on later, it deletes them then, unless the group was imported."), false),
		field.CloudDefault(field.Plain("remove_unmanaged_rules", field.Flag, func(g *group) *bool { return &g.RemoveUnmanagedRules }, field.Local,
			"Whether apply deletes the rules in `unmanaged_rule_ids`. By default they only cause a warning.").DefaultFrom(field.AsIs), false),
		field.Of("inherited_rule_ids", field.Set(field.UUID), func(g *group) *cloud.Opt[[]string] { return &g.InheritedRuleIDs }, field.Computed|field.NotGenerated,
			"The rules that the group had when it was created or imported. They never count as unmanaged."),
		field.Of("unmanaged_rule_ids", field.Set(field.UUID), func(g *group) *cloud.Opt[[]string] { return &g.UnmanagedRuleIDs }, field.Computed,
			"The rules that anything but Holdfast has added since.").DefaultFrom(func(config group) group {
			return group{UnmanagedRuleIDs: cloud.Opt[[]string]{Set: config.RemoveUnmanagedRules}}
		}),
		field.Derived("rule_ids", field.Set(field.UUID), func(g group) []string { return kind.IDs(g.Rules) }, field.LookupOnly, "The UUIDs of its rules."),
	},
	Duplicate:    kind.SameName[group],
	MergeStored:  sortRules,
	AdjustUpdate: dropRules,
	CheckPlan:    reportRules,
	LeftToDo:     defaultRulesLeft,
	Cascades:     cascades,
	Blockers: func(ctx context.Context, region *view.Region, g group) ([]string, error) {
		return refs.BlockingPorts(ctx, region, "", func(port cloud.Port) bool { return slices.Contains(port.SecurityGroupIDs.Value, g.ID) })
	},
	CloudOwned: func(g group) bool { return g.Name.Value == "default" },
	Relations: kind.Relations[group]{
		Nature:    kind.Nature{Accessory: true, Shape: [2]string{"[/", "/]"}},
		Reproduce: func(g *group) { g.DeleteDefaultRules = cloud.Some(len(g.DefaultRules()) == 0) },
		Children: func(g group) []cloud.Ref {
			return cloud.Each(g.Rules, func(r cloud.Rule) cloud.Ref { return cloud.RefOf(r) })
		},
	},
})
