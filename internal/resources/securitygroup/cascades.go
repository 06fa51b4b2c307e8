package securitygroup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

// cascades are what Neutron deletes with the group: the rules that others have added to it, those of other groups
// that name it as their remote side, and its shares.
func cascades(ctx context.Context, region *view.Region, g group) ([]kind.Dependent, error) {
	own := g.InheritedRuleIDs.Value
	if g.RemoveUnmanagedRules {
		own = slices.Concat(own, g.UnmanagedRuleIDs.Value)
	}
	rules, rulesErr := refs.Dependents(ctx, region, func(rule cloud.Rule) (string, bool) {
		return fmt.Sprintf("rule %s of security group %s: %s", rule.ID, rule.GroupID, rule.Summary()),
			(rule.GroupID == g.ID || rule.RemoteGroupID == g.ID) && !slices.Contains(own, rule.ID)
	})
	shares, err := refs.Shares(ctx, region, g)
	return slices.Concat(rules, shares), cmp.Or(rulesErr, err)
}
