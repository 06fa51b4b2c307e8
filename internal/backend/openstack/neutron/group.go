package neutron

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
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
		fromWire: func(w wireGroup) cloud.SecurityGroup { return cloud.SecurityGroup{Stateful: w.Stateful} },
		embed: func(g *cloud.SecurityGroup, a rest.Answer, w wireGroup) {
			g.Rules = cloud.Each(w.Rules, func(rule wireRule) cloud.Rule { return api.ruleStore().object(a, rule) })
			slices.SortFunc(g.Rules, func(a, b cloud.Rule) int { return strings.Compare(a.ID, b.ID) })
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
