package ovh

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// groupStore uses API v2 for everything, as v1 has no security groups.
type groupStore struct{ *Backend }

// Kind implements [cloud.Store].
func (groupStore) Kind() cloud.Kind { return cloud.KindSecurityGroup }

func (p place) groups() string { return p.v2("securityGroup") }

func (o v2Object) group(p place) cloud.SecurityGroup {
	g := cloud.SecurityGroup{Meta: p.meta(o.ID)}
	g.Name, g.Description = nameFrom(o.now().Name.Value), o.description()
	if o.Current != nil {
		g.Rules = cloud.Each(slices.Concat(o.Current.Rules, o.Current.DefaultRules), func(w wireRule) cloud.Rule { return w.object(p, o.ID) })
		slices.SortFunc(g.Rules, func(a, b cloud.Rule) int { return strings.Compare(a.ID, b.ID) })
	}
	return g
}

// read is a group of the region. The route is the same for all regions.
func (s groupStore) read(ctx context.Context, p place, id string) (v2Object, error) {
	group, err := getOne[v2Object](ctx, s.Backend, route(p.groups(), id), id)
	if err != nil && !s.hasDeleted(id) {
		group, err = confirmedBy(err, func() ([]v2Object, error) { return s.witnesses(ctx, p) }, func(other v2Object) bool { return other.ID == id })
	}
	switch {
	case err != nil:
		return group, withoutV2(err)
	case !cloud.SameRegion(cmp.Or(group.region(), p.regionName), p.regionName):
		return group, cloud.Fail(cloud.NotFound, "OVHcloud does not find it", "It is in region %s.", group.region())
	case group.Current == nil:
		return group, group.settled()
	}
	return group, nil
}

// witnesses are the groups that back a denial. The landmarks of v1 cannot show that v2 sees the region.
func (s groupStore) witnesses(ctx context.Context, p place) ([]v2Object, error) {
	all, err := briefly(ctx, s.Backend, p.groups(), v2List[v2Object](s.Backend, p.groups()))
	groups := inRegion(p, all)
	if err == nil && !slices.ContainsFunc(groups, func(group v2Object) bool { return group.Current != nil }) {
		err = cloud.Fail(cloud.NotReady, "API v2 shows none of its security groups", "It does not list even the project's default group in %s.", p.regionName)
	}
	return groups, err
}

// withoutV2 treats an API that lacks the routes like a Neutron that lacks the extension: groups in the state are
// held, and the commands work on the other kinds.
func withoutV2(err error) error {
	if cloud.Is(err, cloud.Unsupported) {
		return cloud.Evidence(err).For(cloud.ReasonMissingExtension)
	}
	return err
}

func inRegion(p place, objects []v2Object) []v2Object {
	return cloud.Where(objects, func(object v2Object) bool { return cloud.SameRegion(object.region(), p.regionName) })
}

// Get implements [cloud.Store].
func (s groupStore) Get(ctx context.Context, known cloud.SecurityGroup) (cloud.SecurityGroup, error) {
	p, err := s.place(ctx, known.Region)
	if err != nil {
		return known, err
	}
	group, err := s.read(ctx, p, known.ID)
	if err == nil && s.hasDeleted(known.ID) && isError(group.Status) {
		err = group.readiness() // the delete has failed
	}
	return group.group(p), err
}

// List implements [cloud.Store].
func (s groupStore) List(ctx context.Context, region string, _ cloud.Query) ([]cloud.SecurityGroup, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	var all []v2Object
	if list := v2List[v2Object](s.Backend, p.groups()); cloud.IsOptional(ctx) {
		all, err = briefly(ctx, s.Backend, p.groups(), list)
	} else {
		all, err = acrossRegions(ctx, s.Backend, list)
	}
	groups := inRegion(p, all)
	for _, group := range groups {
		if group.Current == nil && cloud.Is(group.settled(), cloud.NoAnswer) {
			return nil, group.settled()
		}
	}
	return cloud.Each(groups, func(group v2Object) cloud.SecurityGroup { return group.group(p) }), withoutV2(err)
}

// Create implements [cloud.Store].
func (s groupStore) Create(ctx context.Context, spec cloud.SecurityGroup) (created cloud.SecurityGroup, err error) {
	p, err := s.place(ctx, spec.Region)
	if err == nil {
		created.Meta, err = s.v2Create(ctx, p, p.groups(), v2Spec{Name: nameTo(spec.Name), Description: spec.Description})
	}
	return created, err
}

// Update implements [cloud.Store].
func (s groupStore) Update(ctx context.Context, current, change cloud.SecurityGroup) (cloud.SecurityGroup, error) {
	return s.edit(ctx, current.Region, current.ID, func(now v2State) (v2Spec, error) {
		target, err := now.without(change.DropRuleIDs...)
		target.Name, target.Description = cmp.Or(change.Name, target.Name), cmp.Or(change.Description, target.Description)
		return target, err
	})
}

// CanCreate implements [cloud.Limited].
func (s groupStore) CanCreate(g cloud.SecurityGroup) error {
	g.Stateful.Set = !g.Stateful.Or(true) // which a new group is anyway
	return s.CanUpdate(g, g)
}

// CanUpdate implements [cloud.Limited].
func (groupStore) CanUpdate(_, g cloud.SecurityGroup) error {
	return cmp.Or(refuseTags(g.Meta), refuse("set", limit{"stateful", g.Stateful.Set}, limit{"delete_default_rules", g.DeleteDefaultRules.Value}))
}
