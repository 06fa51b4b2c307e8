package securitygroup

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// cascades are the rules that Neutron deletes with the group: those that others have added to it, and those
// of other groups that name it as their remote side.
func cascades(ctx context.Context, region *view.Region, g group) (dependents []kind.Dependent, err error) {
	own := g.InheritedRuleIDs.Value
	if g.RemoveUnmanagedRules {
		own = slices.Concat(own, g.UnmanagedRuleIDs.Value)
	}
	rules, err := view.Of[cloud.Rule](region).ListRecent(ctx)
	for _, rule := range rules {
		if (rule.GroupID == g.ID || rule.RemoteGroupID == g.ID) && !slices.Contains(own, rule.ID) {
			dependents = append(dependents, kind.Dependent{
				Ref: cloud.RefOf(rule), Description: fmt.Sprintf("rule %s of security group %s: %s", rule.ID, rule.GroupID, rule.Summary()),
			})
		}
	}
	return dependents, err
}
