// Package securitygroup is holdfast_security_group.
package securitygroup

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
			"Whether to delete the rules that the cloud gives a new group, which allow all outgoing traffic. It acts at creation only."), false),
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
	Moves: []kind.Move[group]{kind.MoveFrom("openstack_networking_secgroup_v2", func(s struct {
		kind.OpenStackMeta
		Stateful           cloud.Opt[bool] `json:"stateful"`
		DeleteDefaultRules cloud.Opt[bool] `json:"delete_default_rules"`
	},
	) (group, error) {
		return group{Meta: s.Meta(), Stateful: s.Stateful, DeleteDefaultRules: s.DeleteDefaultRules}, nil
	})},
	Duplicate:    kind.SameName[group],
	MergeStored:  sortRules,
	AdjustUpdate: dropRules,
	CheckPlan:    reportUnmanaged,
	Cascades:     cascades,
	Blockers: func(ctx context.Context, region *view.Region, g group) ([]string, error) {
		return refs.BlockingPorts(ctx, region, "", func(port cloud.Port) bool { return slices.Contains(port.SecurityGroupIDs.Value, g.ID) })
	},
	CloudOwned: func(g group) bool { return g.Name.Value == "default" },
	Relations: kind.Relations[group]{
		Nature: kind.Nature{Accessory: true, Shape: [2]string{"[/", "/]"}},
		Children: func(g group) []cloud.Ref {
			return cloud.Each(g.Rules, func(r cloud.Rule) cloud.Ref { return cloud.RefOf(r) })
		},
	},
})

// unmarked are the rules that Holdfast did not create. A group is read before its rules and cannot see the
// configuration, so the mark in a rule's description is all that it can go by.
func unmarked(g group) []string {
	return kind.IDs(cloud.Where(g.Rules, func(rule cloud.Rule) bool { return !cloud.HasToken(rule.Description.Value) }))
}

func sortRules(stored group, fresh *group) {
	fresh.DeleteDefaultRules.Set = true
	if fresh.Rules == nil {
		return // not read from the cloud
	}
	inherited := stored.InheritedRuleIDs.Or(unmarked(*fresh))
	fresh.InheritedRuleIDs = cloud.Some(inherited)
	fresh.UnmanagedRuleIDs = cloud.Some(cloud.Where(unmarked(*fresh), func(id string) bool { return !slices.Contains(inherited, id) }))
}

// dropRules deletes the unmanaged rules that the plan showed, and none that came later.
func dropRules(prior, current group, change *group) {
	if change.DeleteDefaultRules.Value {
		change.DropRuleIDs = unmarked(current)
	} else if change.UnmanagedRuleIDs.Set {
		change.DropRuleIDs = prior.UnmanagedRuleIDs.Value
	}
}

func reportUnmanaged(_ context.Context, region *view.Region, prior, planned group) kind.PlanWarning {
	ids := prior.UnmanagedRuleIDs.Value
	if len(ids) == 0 {
		return kind.PlanWarning{}
	}
	next := "To have apply delete them, set remove_unmanaged_rules = true on the group. To keep one, describe it as a " +
		"holdfast_security_group_rule, import it, and apply with -replace so that it gets Holdfast's mark."
	if planned.RemoveUnmanagedRules {
		next = "This plan deletes them, because remove_unmanaged_rules is true."
		for _, id := range ids {
			region.Note(view.DeletionPlanned, cloud.Ref{Kind: cloud.KindRule, ID: id})
		}
	}
	return kind.PlanWarning{
		Summary: "A security group has rules that were added outside Holdfast",
		Detail:  fmt.Sprintf("In %s:\n  - %s\n\n%s", cloud.Label(prior), strings.Join(describe(region, prior, ids), "\n  - "), next),
	}
}

func describe(region *view.Region, g group, ids []string) []string {
	seen, _ := view.Of[group](region).Seen(g)
	return cloud.Each(ids, func(id string) string {
		for _, rule := range seen.Rules {
			if rule.ID == id {
				return region.Name + "/" + id + ": " + rule.Summary()
			}
		}
		return region.Name + "/" + id
	})
}
