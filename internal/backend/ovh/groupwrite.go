package ovh

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"golang.org/x/sync/semaphore"

	"terraform-provider-holdfast/internal/cloud"
)

// edit replaces a group's name, description and rules, which the API takes only as a whole. It starts from the
// current state and not from the last target, which would undo what was done through Neutron since.
func (s groupStore) edit(ctx context.Context, region, id string, change func(now v2State) (v2Spec, error)) (none cloud.SecurityGroup, _ error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return none, err
	}
	// The checksum keeps other processes' rules safe. Our own take turns, so that they do not fight over it.
	turn, err := s.groupTurns.Get(ctx, id, func(context.Context) (*semaphore.Weighted, error) { return semaphore.NewWeighted(1), nil })
	if err == nil {
		err = turn.Acquire(ctx, 1)
	}
	if err != nil {
		return none, cloud.Unsent(err)
	}
	defer turn.Release(1)

	before, err := s.read(ctx, p, id)
	if err = cmp.Or(err, before.settled()); err == nil && before.Current == nil {
		err = cmp.Or(before.readiness(), malformed(route(p.groups(), id)))
	}
	if err != nil {
		return none, cloud.Unsent(err)
	}
	changed, err := change(*before.Current)
	if err = cmp.Or(err, canRestate(changed.Rules)); err != nil {
		return none, err
	}
	after, err := s.v2Replace(ctx, p.groups(), before, v2Spec{
		Name: nameTo(changed.Name), Description: cloud.Some(changed.Description.Value), Rules: cloud.Each(changed.Rules, wireRule.asTarget),
	})
	if err == nil {
		err = keptIDs(changed.Rules, after.now().Rules)
	}
	return after.group(p), err
}

// canRestate refuses to send a rule that was made through Neutron with a protocol that the API cannot name.
func canRestate(rules []wireRule) error {
	for _, rule := range rules {
		if rule.Protocol != "" && rule.Protocol != icmpV6 && !slices.Contains(protocols, rule.Protocol) {
			return cloud.Fail(cloud.Unsupported, "OVHcloud's API cannot keep one of the group's rules",
				"It takes a group's rules only as a whole, and not with protocol %s, which rule %s has. %s", rule.Protocol, rule.ID, workaround)
		}
	}
	return nil
}

// keptIDs checks what OVHcloud does not promise, and the state relies on: that the other rules stay as they are.
func keptIDs(sent, now []wireRule) error {
	lost := cloud.Where(cloud.Each(sent, wireRule.uuid), func(id string) bool {
		return id != "" && !slices.ContainsFunc(now, func(rule wireRule) bool { return rule.ID == id })
	})
	if len(lost) == 0 {
		return nil
	}
	return cloud.Fail(cloud.Unsupported, "OVHcloud gave the group's other rules new IDs",
		"The group no longer shows %v. Import those rules again, and do not change the group through this API. %s", lost, workaround)
}

// without is the group less some rules.
func (g v2State) without(ids ...string) (v2Spec, error) {
	goes := func(rule wireRule) bool { return slices.Contains(ids, rule.ID) }
	if slices.ContainsFunc(g.DefaultRules, goes) {
		return v2Spec{}, cloud.Fail(cloud.Unsupported, "OVHcloud's API cannot delete a default rule", "Keep it, with a `removed` block if it is a resource. %s", workaround)
	}
	g.Rules = slices.DeleteFunc(slices.Clone(g.Rules), goes)
	return g.v2Spec, nil
}

// Delete implements [cloud.Store]. OVHcloud's schema says that it deletes even a group that is in use, or the
// default one, so this refuses them as Neutron does.
func (s groupStore) Delete(ctx context.Context, known cloud.SecurityGroup) error {
	p, err := s.place(ctx, known.Region)
	if err != nil || s.hasDeleted(known.ID) {
		return err
	}
	group, err := s.read(ctx, p, known.ID)
	if err = cmp.Or(err, group.settled()); err != nil {
		return cloud.Unsent(err)
	}
	if group.now().Name.Value == "default" {
		return cloud.Fail(cloud.Invalid, "it is the project's default group", "Take it out of the state with a `removed` block.")
	}
	if err := s.refuseUsed(ctx, p, known.ID); err != nil {
		return err
	}
	_, err = s.call(ctx, request{method: http.MethodDelete, path: route(p.groups(), known.ID)})
	return s.noteDeleted(known.ID, err)
}

type groupUser struct {
	wireID
	Current struct {
		Groups []wireID `json:"securityGroups"`
	} `json:"currentState"`
}

// refuseUsed looks at the instances, since the API shows no ports.
func (s groupStore) refuseUsed(ctx context.Context, p place, id string) error {
	instances, err := acrossRegions(ctx, s.Backend, v2List[groupUser](s.Backend, p.v2("compute", "instance")))
	users := cloud.Where(instances, func(instance groupUser) bool { return slices.Contains(instance.Current.Groups, wireID{id}) })
	if len(users) > 0 {
		return cloud.Fail(cloud.InUse, "it is in use", "These instances have it: %v.", cloud.Each(users, groupUser.uuid))
	}
	return err
}
