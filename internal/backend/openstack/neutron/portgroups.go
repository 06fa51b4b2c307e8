package neutron

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

type wirePortGroups struct {
	wireMeta
	Groups texts `json:"security_groups,omitzero"`
}

// base leaves out what is the port's alone.
func (w wirePortGroups) base() wireMeta {
	return wireMeta{ID: w.ID, ProjectID: w.project(), Revision: w.Revision}
}

// portGroupsStore reads and writes nothing of a port but its security groups.
type portGroupsStore struct {
	collection[cloud.PortSecurityGroups, wirePortGroups]
}

func (api *API) portGroupsStore() portGroupsStore {
	return portGroupsStore{collection[cloud.PortSecurityGroups, wirePortGroups]{
		api: api, path: "ports", singular: "port", missing: "PortNotFound", parent: "id", unnamed: true,
		fromWire: func(w wirePortGroups) cloud.PortSecurityGroups {
			return cloud.PortSecurityGroups{GroupIDs: sorted(w.Groups), AllGroupIDs: sorted(w.Groups)}
		},
		toWire: func(g cloud.PortSecurityGroups) wirePortGroups { return wirePortGroups{Groups: g.GroupIDs} },
	}}
}

// Create implements [cloud.Store].
func (s portGroupsStore) Create(ctx context.Context, spec cloud.PortSecurityGroups) (cloud.PortSecurityGroups, error) {
	groups, err := s.Update(ctx, spec, spec)
	if cloud.Is(err, cloud.NotFound) {
		err = missingTarget(err, spec.Region).About("port_id")
	}
	if err != nil {
		return cloud.PortSecurityGroups{}, err
	}
	return groups, nil
}

// Update implements [cloud.Store]. Neutron takes only the whole list, so the write names the revision that it
// builds on, and fails rather than undo what another writer has done since.
func (s portGroupsStore) Update(ctx context.Context, current, change cloud.PortSecurityGroups) (cloud.PortSecurityGroups, error) {
	port, err := s.Get(ctx, current)
	if err != nil {
		return current, cloud.Unsent(err)
	}
	had, wanted := port.AllGroupIDs.Value, append([]string{}, change.GroupIDs.Value...)
	if !change.Enforce.Value {
		wanted = append(wanted, without(had, slices.Concat(wanted, change.DropGroupIDs))...)
	}
	if slices.Sort(wanted); !slices.Equal(wanted, had) {
		r := s.request(http.MethodPut, port.Region, port.ID)
		r.Body = map[string]wirePortGroups{s.singular: {Groups: cloud.Some(wanted)}}
		if port.Revision.Set {
			r.Headers = map[string]string{"If-Match": fmt.Sprint("revision_number=", port.Revision.Value)}
		}
		port, err = s.one(ctx, r, port.ID)
	}
	port.GroupIDs, port.Enforce = change.GroupIDs, change.Enforce
	return port, err
}

// Delete implements [cloud.Store]. The port stays.
func (s portGroupsStore) Delete(ctx context.Context, known cloud.PortSecurityGroups) error {
	_, err := s.Update(ctx, known, cloud.PortSecurityGroups{Enforce: known.Enforce, DropGroupIDs: known.GroupIDs.Value})
	return err
}
