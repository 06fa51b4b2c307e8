package neutron

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

type wireGroup struct {
	wireMeta
	Stateful flag       `json:"stateful,omitzero"`
	Rules    []wireRule `json:"security_group_rules,omitzero"`
}

type groupStore struct {
	collection[cloud.SecurityGroup, wireGroup]
}

func (api *API) groupStore() groupStore {
	return groupStore{collection[cloud.SecurityGroup, wireGroup]{
		api: api, path: "security-groups", singular: "security_group", missing: "SecurityGroupNotFound",
		fromWire: func(w wireGroup) cloud.SecurityGroup {
			rules := cloud.Each(w.Rules, func(body wireRule) cloud.Rule {
				rule := ruleFromWire(body)
				rule.Meta = body.meta("")
				return rule
			})
			slices.SortFunc(rules, func(a, b cloud.Rule) int { return strings.Compare(a.ID, b.ID) })
			return cloud.SecurityGroup{Stateful: w.Stateful, Rules: rules}
		},
		toWire: func(g cloud.SecurityGroup) wireGroup {
			return wireGroup{wireMeta: labels(g.Meta), Stateful: g.Stateful}
		},
	}}
}

// Update implements [cloud.Store].
func (s groupStore) Update(ctx context.Context, current, change cloud.SecurityGroup) (cloud.SecurityGroup, error) {
	if len(change.DropRuleIDs) > 0 {
		for _, id := range change.DropRuleIDs {
			if err := s.api.ruleStore().Delete(ctx, cloud.Stub[cloud.Rule](current.Region, id)); err != nil && !cloud.Is(err, cloud.NotFound) {
				return current, err
			}
		}
		current.Rules = cloud.Where(current.Rules, func(rule cloud.Rule) bool { return !slices.Contains(change.DropRuleIDs, rule.ID) })
	}
	return s.collection.Update(ctx, current, change)
}
