package securitygroup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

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

// dropRules deletes the rules that the plan showed, and none that came later.
func dropRules(prior, current group, change *group) {
	if change.DeleteDefaultRules.Value {
		change.DropRuleIDs = prior.InheritedRuleIDs.Or(unmarked(current))
	}
	if change.UnmanagedRuleIDs.Set {
		change.DropRuleIDs = slices.Concat(change.DropRuleIDs, prior.UnmanagedRuleIDs.Value)
	}
}

func defaultRulesLeft(region *view.Region, g group) string {
	seen, _ := view.Of[group](region).Seen(g)
	if len(seen.DefaultRules()) == 0 {
		return ""
	}
	return fmt.Sprintf("In %s, these rules still allow all outgoing traffic:\n  - %s\n\nDelete them by hand. "+
		"If they are meant to stay, take delete_default_rules out.", cloud.Label(g), strings.Join(describe(region, g, kind.IDs(seen.DefaultRules())), "\n  - "))
}

func reportRules(_ context.Context, region *view.Region, prior, planned group) kind.PlanWarning {
	if planned.DeleteDefaultRules.Value && !prior.DeleteDefaultRules.Value {
		planDeletion(region, prior.InheritedRuleIDs.Value)
	}
	return reportUnmanaged(region, prior, planned)
}

// planDeletion has those of the rules that are resources too created again.
func planDeletion(region *view.Region, ids []string) {
	for _, id := range ids {
		region.Note(view.DeletionPlanned, cloud.Ref{Kind: cloud.KindRule, ID: id})
	}
}

func reportUnmanaged(region *view.Region, prior, planned group) kind.PlanWarning {
	ids := prior.UnmanagedRuleIDs.Value
	if len(ids) == 0 {
		return kind.PlanWarning{}
	}
	next := "To have apply delete them, set remove_unmanaged_rules = true on the group. To keep one, describe it as a " +
		"holdfast_security_group_rule, import it, and apply with -replace so that it gets Holdfast's mark."
	if planned.RemoveUnmanagedRules {
		next = "This plan deletes them, because remove_unmanaged_rules is true."
		planDeletion(region, ids)
	}
	return kind.PlanWarning{
		Drift:   true,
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
