package neutron

import (
	"context"
	"net/http"
	"net/url"

	"terraform-provider-holdfast/internal/cloud"
)

// Landmarks implements [cloud.Backend]: the project's default security group, which a member cannot
// delete, and an external network.
func (b *Backend) Landmarks(ctx context.Context, region string) ([]cloud.Ref, error) {
	project, err := b.Project(ctx)
	if err != nil {
		return nil, err
	}
	// Listing makes the default group if need be, so a healthy Neutron never lists none.
	groups, err := b.firstID(ctx, b.groupStore().request(http.MethodGet, region), cloud.KindSecurityGroup,
		url.Values{"name": {"default"}, "project_id": {project}})
	groupless := hasCause(err, causeNoSuchPath)
	if err != nil && !groupless {
		return nil, err
	}
	if len(groups) == 0 && !groupless {
		return nil, cloud.Fail(cloud.NoAnswer, "its listings are empty", "It does not list even the project's default security group.")
	}
	externals, err := b.firstID(ctx, b.networkStore().request(http.MethodGet, region), cloud.KindNetwork,
		url.Values{"router:external": {"true"}})
	return append(groups, externals...), err
}

func (b *Backend) firstID(ctx context.Context, r request, kind cloud.Kind, filters url.Values) (found []cloud.Ref, err error) {
	filters.Set("fields", "id")
	err = pages(ctx, b, r, filters, func(_ answer, first bool, page []wireMeta) {
		if first && len(page) > 0 {
			found = []cloud.Ref{{Kind: kind, ID: page[0].ID}}
		}
	})
	return found, err
}

// landmarkStore is a store whose objects can be checked for cheaply.
type landmarkStore interface {
	see(ctx context.Context, region, id string) error
}

// See implements [cloud.Backend].
func (b *Backend) See(ctx context.Context, region string, landmark cloud.Ref) error {
	for _, store := range b.stores {
		if seer, ok := store.(landmarkStore); ok && store.Kind() == landmark.Kind {
			return seer.see(ctx, region, landmark.ID)
		}
	}
	return cloud.Fail(cloud.NotFound, "no such landmark", "A %s cannot be one.", landmark.Kind.Noun())
}

func (c collection[T, W]) see(ctx context.Context, region, id string) error {
	r := c.request(http.MethodGet, region, id)
	r.query = url.Values{"fields": {"id"}}
	a, err := c.backend.call(ctx, r)
	if err != nil {
		return err
	}
	if body, err := decode[wireMeta](a, c.singular); err != nil || body.ID != id {
		return a.malformed()
	}
	return nil
}
