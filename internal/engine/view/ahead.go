package view

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

// readAhead lists what the CLI reaches only after its parents, so that the cloud works while the CLI does.
// The CLI asks for ten objects at a time, so the eleventh ask comes once the parents' own list is in, and the two
// lists do not slow each other. Ports take the most asks: they are the dearest to list, and often no state's.
func (r *Region) readAhead(ctx context.Context, parent cloud.Kind, asks int) {
	if parent != cloud.KindNetwork {
		return
	}
	const several, many = 11, 50
	switch asks {
	case several:
		go listAhead[cloud.Subnet](ctx, r)
	case many:
		go listAhead[cloud.Port](ctx, r)
	}
}

func listAhead[T cloud.Object](ctx context.Context, region *Region) {
	collection := Of[T](region)
	region.mu.Lock()
	defer region.mu.Unlock()
	if demand := collection.freshDemand(); demand.list == nil {
		collection.startList(ctx, demand)
	}
}

// noteRules saves reading the rules that came with their groups. A shared group also shows other projects' rules, which
// Neutron denies when asked for one, so those are left out: the order of reads must not decide whether a rule is found.
func (r *Region) noteRules(ctx context.Context, groups []cloud.SecurityGroup, writes int) {
	project, err := r.Project(ctx)
	if err != nil {
		return
	}
	rules := Of[cloud.Rule](r)
	for _, group := range groups {
		rules.noteSeen(cloud.Where(group.Rules, func(rule cloud.Rule) bool { return rule.ProjectID == project }), writes)
	}
}
