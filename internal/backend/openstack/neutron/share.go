package neutron

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

type wireShare struct {
	wireMeta
	ObjectType string `json:"object_type,omitzero"`
	ObjectID   string `json:"object_id,omitzero"`
	Target     text   `json:"target_tenant,omitzero"`
	Action     text   `json:"action,omitzero"`
}

type shareStore struct {
	collection[cloud.Share, wireShare]
}

func (api *API) shareStore() shareStore {
	return shareStore{rbacPolicies(api, func(w wireShare) cloud.Share {
		share := cloud.Share{TargetProject: w.Target, Action: w.Action}
		if w.ObjectType == "network" {
			share.NetworkID = w.ObjectID
		}
		return share
	}, func(s cloud.Share) wireShare {
		w := wireShare{ObjectID: s.NetworkID, Target: s.TargetProject, Action: s.Action}
		if s.NetworkID != "" {
			w.ObjectType = "network"
		}
		return w
	})}
}

// Create implements [cloud.Store]. The network is asked for the cause of a refusal.
func (s shareStore) Create(ctx context.Context, spec cloud.Share) (cloud.Share, error) {
	share, err := s.collection.Create(ctx, spec)
	if !isCallbackFailure(err) {
		return share, err
	}
	network, readErr := s.api.networkStore().get(ctx, spec.Region, spec.NetworkID)
	if cloud.Is(readErr, cloud.NotFound) {
		return share, missingTarget(readErr, spec.Region).About("network_id")
	}
	if project, _ := s.api.Keystone.Project(ctx, spec.Region); readErr == nil && network.ProjectID != project {
		return share, cloud.Fail(cloud.Invalid, "the network is another project's",
			"Only its owner, project %s, can share it. Use that project's credentials.", network.ProjectID).About("network_id")
	}
	return share, err
}

// Get implements [cloud.Store]. Neutron keeps the policies of all kinds of object in one collection.
func (s shareStore) Get(ctx context.Context, known cloud.Share) (cloud.Share, error) {
	share, err := s.collection.Get(ctx, known)
	if err == nil && share.NetworkID == "" {
		return share, cloud.Fail(cloud.Unsupported, "the policy does not share a network", "Check the ID, or manage it as a holdfast_share.")
	}
	return share, err
}

// List implements [cloud.Store].
func (s shareStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Share, error) {
	shares, err := s.collection.List(ctx, region, query)
	return cloud.Where(shares, func(share cloud.Share) bool { return share.NetworkID != "" }), err
}
