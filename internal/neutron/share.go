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

func (b *Backend) shareStore() shareStore {
	return shareStore{collection[cloud.Share, wireShare]{
		backend: b, path: "rbac-policies", singular: "rbac_policy", missing: "RbacPolicyNotFound", parent: "object_id", unnamed: true,
		fromWire: func(w wireShare) cloud.Share {
			share := cloud.Share{TargetProject: w.Target, Action: w.Action}
			if w.ObjectType == "network" {
				share.NetworkID = w.ObjectID
			}
			return share
		},
		toWire: func(s cloud.Share) wireShare {
			w := wireShare{ObjectID: s.NetworkID, Target: s.TargetProject, Action: s.Action}
			if s.NetworkID != "" {
				w.ObjectType = "network"
			}
			return w
		},
	}}
}

// Get implements [cloud.Store]. Neutron keeps the policies of all kinds of object in one collection.
func (s shareStore) Get(ctx context.Context, known cloud.Share) (cloud.Share, error) {
	share, err := s.collection.Get(ctx, known)
	if err == nil && share.NetworkID == "" {
		return share, cloud.Fail(cloud.Unsupported, "the policy does not share a network", "Holdfast manages the policies of networks only.")
	}
	return share, err
}

// List implements [cloud.Store].
func (s shareStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Share, error) {
	shares, err := s.collection.List(ctx, region, query)
	return cloud.Where(shares, func(share cloud.Share) bool { return share.NetworkID != "" }), err
}
