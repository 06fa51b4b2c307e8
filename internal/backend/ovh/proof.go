package ovh

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

const up = "UP"

type wireRegion struct {
	Status   string `json:"status"`
	Type     string `json:"type"`
	Services []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"services"`
}

// network is the status of the region's Neutron, or "".
func (r wireRegion) network() string {
	for _, service := range r.Services {
		if service.Name == "network" {
			return service.Status
		}
	}
	return ""
}

// servingNetworks lists a region's networks if the project, the region and its Neutron all say they are well.
func (b *Backend) servingNetworks(ctx context.Context, region string) ([]cloud.Network, error) {
	p, err := b.place(ctx, region)
	if err != nil {
		return nil, err
	}
	if err := b.checkProject(ctx, p.projectID); err != nil {
		return nil, err
	}
	listed, err := get[[]string](ctx, b, p.project("region"))
	if err != nil {
		return nil, unproven(err)
	}
	if !slices.Contains(listed, p.regionName) {
		return nil, cloud.Fail(cloud.NoAnswer, "it is not in the project's region list", "OVHcloud lists only %v.", listed)
	}
	status, err := get[wireRegion](ctx, b, p.region())
	if err != nil {
		return nil, unproven(err)
	}
	if status.Status != up || status.network() != up {
		return nil, cloud.Fail(cloud.NoAnswer, "OVHcloud reports it as not up", "The region's status is %q, and its network service's %q.", status.Status, status.network())
	}
	return networkStore{b}.List(ctx, region, cloud.Query{})
}

func isPublic(network cloud.Network) bool { return network.External.Value }

// Landmarks implements [cloud.ServiceAPI]: the public networks, which Neutron's API knows by the same UUIDs.
func (b *Backend) Landmarks(ctx context.Context, region string) ([]cloud.Ref, error) {
	networks, err := b.servingNetworks(ctx, region)
	return cloud.Each(cloud.Where(networks, isPublic), func(n cloud.Network) cloud.Ref { return cloud.Ref{Kind: cloud.KindNetwork, ID: n.ID} }), err
}

// See implements [cloud.ServiceAPI]. Only networks can be landmarks here.
func (b *Backend) See(ctx context.Context, region string, landmark cloud.Ref) error {
	unseen := cloud.Fail(cloud.NotFound, "the landmark is not listed", "")
	if landmark.Kind != cloud.KindNetwork {
		return unseen
	}
	networks, err := b.servingNetworks(ctx, region)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(networks, isPublic) || !slices.ContainsFunc(networks, func(n cloud.Network) bool { return n.ID == landmark.ID }) {
		return unseen
	}
	return nil
}

// confirmedBy lets a 404 stand only if a second source lacks the object too. A new one is denied at random.
func confirmedBy[V any](denial error, list func() ([]V, error), isDenied func(V) bool) (none V, _ error) {
	if !cloud.Is(denial, cloud.NotFound) {
		return none, denial
	}
	listed, err := list()
	if i := slices.IndexFunc(listed, isDenied); err == nil && i >= 0 {
		return listed[i], nil
	}
	return none, cmp.Or(err, denial)
}

// confirmed is confirmedBy the store's own listing.
func confirmed[T cloud.Object](ctx context.Context, store cloud.Store[T], known T, denial error) (T, error) {
	return confirmedBy(denial, func() ([]T, error) {
		return store.List(ctx, known.Base().Region, cloud.Query{Parent: known.Parent().ID})
	}, func(other T) bool { return other.Key() == known.Key() })
}

// disagreement is evidence about one object, and not against its region.
func disagreement(where string) error {
	return cloud.Fail(cloud.NotReady, "OVHcloud's answers disagree", "The region denies the object, but %s still lists it.", where)
}
