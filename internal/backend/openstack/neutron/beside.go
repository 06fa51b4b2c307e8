package neutron

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/cloud"
)

var errApart = cloud.Fail(cloud.Unsupported, "no answer shows the two together", "")

// SeeBeside implements [cloud.Comparer]. A network names its subnets, a group names its rules, and a list can be
// asked for two networks or two groups.
func (api *API) SeeBeside(ctx context.Context, region string, object, relative cloud.Ref) error {
	shown, err := api.shownWith(ctx, region, object, relative)
	switch {
	case cloud.Is(err, cloud.NotFound), err == nil && shown == nil:
		return errApart
	case err != nil || slices.Contains(shown, cloud.CanonicalID(object.ID)):
		return err
	}
	return errDenied
}

// shownWith is nil, and not empty, if the answer lacks the relative or does not name its children.
func (api *API) shownWith(ctx context.Context, region string, object, relative cloud.Ref) ([]string, error) {
	var listed []string
	var err error
	switch both := []string{object.ID, relative.ID}; {
	case object.Kind == cloud.KindSubnet && relative.Kind == cloud.KindNetwork:
		network, err := api.networkStore().answerFor(ctx, region, relative.ID, "id", "subnets")
		return network.SubnetIDs, err
	case object.Kind == cloud.KindRule && relative.Kind == cloud.KindSecurityGroup:
		group, err := api.groupStore().answerFor(ctx, region, relative.ID, "id", "security_group_rules")
		if group.Rules == nil {
			return nil, err
		}
		return cloud.Each(group.Rules, func(rule wireRule) string { return rule.ID }), err
	case object.Kind == cloud.KindNetwork && relative.Kind == object.Kind:
		listed, err = api.networkStore().listAmong(ctx, region, both)
	case object.Kind == cloud.KindSecurityGroup && relative.Kind == object.Kind:
		listed, err = api.groupStore().listAmong(ctx, region, both)
	}
	if !slices.Contains(listed, cloud.CanonicalID(relative.ID)) {
		return nil, err
	}
	return listed, err
}

// answerFor is the object as Neutron sent it, in which a missing member differs from an empty one.
func (c collection[T, W]) answerFor(ctx context.Context, region, id string, fields ...string) (none W, _ error) {
	r := c.request(http.MethodGet, region, id)
	r.Query = url.Values{"fields": fields}
	a, err := c.call(ctx, r)
	if err != nil {
		return none, err
	}
	body, err := rest.Decode[W](a, c.singular)
	if err != nil || body.base().ID != cloud.CanonicalID(id) {
		return none, a.Unusable()
	}
	return body, nil
}

// listAmong is those of the IDs that one list shows.
func (c collection[T, W]) listAmong(ctx context.Context, region string, ids []string) ([]string, error) {
	listed, err := c.refs(ctx, region, url.Values{"id": ids})
	return idsOf(c.Kind(), listed), err
}

func idsOf(kind cloud.Kind, refs []cloud.Ref) []string {
	return cloud.Each(cloud.Where(refs, func(ref cloud.Ref) bool { return ref.Kind == kind }), func(ref cloud.Ref) string { return ref.ID })
}
