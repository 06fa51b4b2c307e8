package neutron

import (
	"context"
	"net/url"

	"terraform-provider-holdfast/internal/cloud"
)

type wireSegment struct {
	wireMeta
	// Description is null on the segment that Neutron made with the network, and on no other.
	Description     cloud.Opt[*string] `json:"description,omitzero"`
	NetworkID       string             `json:"network_id,omitzero"`
	NetworkType     string             `json:"network_type,omitzero"`
	PhysicalNetwork text               `json:"physical_network,omitzero"`
	SegmentationID  count              `json:"segmentation_id,omitzero"`
}

func (w wireSegment) base() wireMeta {
	w.wireMeta.Description = text{Value: cloud.Given(w.Description.Value).Value, Set: w.Description.Set}
	return w.wireMeta
}

// segmentStore gives each segment its network's project, as it has none of its own.
type segmentStore struct {
	collection[cloud.Segment, wireSegment]
}

func (api *API) segmentStore() segmentStore {
	return segmentStore{collection[cloud.Segment, wireSegment]{
		api: api, path: "segments", singular: "segment", missing: "SegmentNotFound", parent: "network_id", untagged: true, ownerless: true,
		fromWire: func(w wireSegment) cloud.Segment {
			return cloud.Segment{
				NetworkID: w.NetworkID, NetworkType: w.NetworkType, PhysicalNetwork: w.PhysicalNetwork, SegmentationID: w.SegmentationID,
				Implicit: w.Description.Value == nil && w.Name.Value == "",
			}
		},
		toWire: func(s cloud.Segment) wireSegment {
			return wireSegment{
				wireMeta{Name: s.Name}, cloud.Opt[*string]{Value: &s.Description.Value, Set: s.Description.Set},
				s.NetworkID, s.NetworkType, given(s.PhysicalNetwork), s.SegmentationID,
			}
		},
	}}
}

// owned asks for the network only if the project is not known yet.
func (s segmentStore) owned(ctx context.Context, segment cloud.Segment, project string) (cloud.Segment, error) {
	if segment.ProjectID = project; project != "" {
		return segment, nil
	}
	network, err := s.api.networkStore().get(ctx, segment.Region, segment.NetworkID)
	segment.ProjectID = network.ProjectID
	return segment, err
}

// Get implements [cloud.Store].
func (s segmentStore) Get(ctx context.Context, known cloud.Segment) (cloud.Segment, error) {
	segment, err := s.collection.Get(ctx, known)
	if err != nil {
		return segment, err
	}
	return s.owned(ctx, segment, known.ProjectID)
}

// List implements [cloud.Store].
func (s segmentStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Segment, error) {
	segments, err := s.collection.List(ctx, region, query)
	if len(segments) == 0 {
		return nil, err
	}
	filters := url.Values{"fields": {"id", "project_id"}}
	if query.Parent != "" {
		filters.Set("id", query.Parent)
	}
	networks, err := s.api.networkStore().list(ctx, region, filters)
	projects := map[string]string{}
	for _, network := range networks {
		projects[network.ID] = network.ProjectID
	}
	for i := range segments {
		segments[i].ProjectID = projects[segments[i].NetworkID]
	}
	return segments, err
}

// Create implements [cloud.Store]. If the network cannot be read now, the next read fills in the project.
func (s segmentStore) Create(ctx context.Context, spec cloud.Segment) (cloud.Segment, error) {
	segment, err := s.collection.Create(ctx, spec)
	if err == nil {
		segment, _ = s.owned(ctx, segment, "")
	}
	return segment, err
}

// Update implements [cloud.Store].
func (s segmentStore) Update(ctx context.Context, current, change cloud.Segment) (cloud.Segment, error) {
	segment, err := s.collection.Update(ctx, current, change)
	segment.ProjectID = current.ProjectID
	return segment, err
}
