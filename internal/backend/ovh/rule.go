package ovh

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// ruleStore edits the rules' group, as they have no routes of their own.
type ruleStore struct{ groups groupStore }

var errNoSuchRule = cloud.Fail(cloud.NotFound, "OVHcloud does not find it", "Its group does not list it.")

// Kind implements [cloud.Store].
func (ruleStore) Kind() cloud.Kind { return cloud.KindRule }

// Get implements [cloud.Store]. An import may not know the group.
func (s ruleStore) Get(ctx context.Context, known cloud.Rule) (cloud.Rule, error) {
	rules, busy, err := s.read(ctx, known.Region, known.GroupID)
	if i := slices.IndexFunc(rules, func(rule cloud.Rule) bool { return rule.ID == known.ID }); i >= 0 {
		return rules[i], nil
	}
	return known, cmp.Or[error](err, busy, errNoSuchRule)
}

// read gives the rules of one group, or of all. busy is set if a rule that is missing may yet show.
func (s ruleStore) read(ctx context.Context, region, groupID string) (rules []cloud.Rule, busy, _ error) {
	if groupID == "" {
		groups, err := s.groups.List(ctx, region, cloud.Query{})
		return slices.Concat(cloud.Each(groups, func(group cloud.SecurityGroup) []cloud.Rule { return group.Rules })...), nil, err
	}
	p, err := s.groups.place(ctx, region)
	if err != nil {
		return nil, nil, err
	}
	group, err := s.groups.read(ctx, p, groupID)
	if err != nil {
		return nil, nil, err
	}
	if group.Current == nil {
		return nil, cloud.Fail(cloud.NotReady, "OVHcloud does not show its group's rules", "The group's status is %s.", group.Status), nil
	}
	return group.group(p).Rules, group.settled(), nil
}

// List implements [cloud.Store].
func (s ruleStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Rule, error) {
	rules, _, err := s.read(ctx, region, query.Parent)
	if cloud.Is(err, cloud.NotFound) {
		return nil, nil
	}
	return rules, err
}

// Create implements [cloud.Store].
func (s ruleStore) Create(ctx context.Context, spec cloud.Rule) (cloud.Rule, error) {
	wanted := wireRule{wireTraffic: trafficOf(spec), Description: spec.Description.Value}
	group, err := s.groups.edit(ctx, spec.Region, spec.GroupID, func(now v2State) (v2Spec, error) {
		for _, other := range slices.Concat(now.Rules, now.DefaultRules) {
			if trafficOf(other.object(place{}, "")) == wanted.wireTraffic {
				return v2Spec{}, cloud.Fail(cloud.Exists, "it exists already", "It is rule %s.", other.ID).For(cloud.ReasonTaken)
			}
		}
		now.Rules = append(slices.Clone(now.Rules), wanted)
		return now.v2Spec, nil
	})
	for _, rule := range group.Rules {
		if rule.Description.Value == wanted.Description && trafficOf(rule) == wanted.wireTraffic {
			return rule, err
		}
	}
	if cloud.Is(err, cloud.NotFound) {
		return cloud.Rule{}, missingTarget(cloud.Evidence(err))
	}
	return cloud.Rule{}, cmp.Or[error](err, cloud.Fail(cloud.NoAnswer, "its group does not show it yet", ""))
}

// Update implements [cloud.Store]. A rule cannot change.
func (ruleStore) Update(_ context.Context, current, _ cloud.Rule) (cloud.Rule, error) {
	return current, nil
}

// Delete implements [cloud.Store].
func (s ruleStore) Delete(ctx context.Context, known cloud.Rule) error {
	_, err := s.groups.edit(ctx, known.Region, known.GroupID, func(now v2State) (v2Spec, error) {
		target, err := now.without(known.ID)
		if err == nil && len(target.Rules) == len(now.Rules) {
			err = errNoSuchRule
		}
		return target, err
	})
	return err
}

// CanCreate implements [cloud.Limited].
func (ruleStore) CanCreate(r cloud.Rule) error {
	if number, valid := cloud.CanonicalProtocol(r.Protocol); valid && number != cloud.AnyProtocol && protocolName(number) == "" {
		return cloud.Fail(cloud.Unsupported, "OVHcloud's API has no name for protocol "+r.Protocol,
			"It knows %s. %s", strings.ToLower(strings.Join(protocols, ", ")), workaround).About("protocol")
	}
	return refuse("set", limit{"remote_address_group_id", r.RemoteAddressGroupID != ""})
}

// CanUpdate implements [cloud.Limited].
func (ruleStore) CanUpdate(_, _ cloud.Rule) error { return nil }
