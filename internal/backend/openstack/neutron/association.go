package neutron

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

// associationStore reads bindings off the floating IPs.
type associationStore struct{ addresses floatingIPStore }

// Kind implements [cloud.Store].
func (associationStore) Kind() cloud.Kind { return cloud.KindAssociation }

func associationOf(ip cloud.FloatingIP) cloud.Association {
	return cloud.Association{
		Meta:    cloud.Meta{ID: ip.ID, Region: ip.Region, ProjectID: ip.ProjectID, Revision: ip.Revision},
		Address: ip.Address.Value, PortID: ip.PortID, FixedIP: ip.FixedIP, QoSPolicyID: ip.QoSPolicyID,
	}
}

// Get implements [cloud.Store].
func (s associationStore) Get(ctx context.Context, known cloud.Association) (cloud.Association, error) {
	ip, err := s.addresses.get(ctx, known.Region, known.ID)
	switch {
	case err != nil:
		return known, err
	case !ip.PortID.Set:
		return known, cloud.Fail(cloud.NoAnswer, "its answer is malformed", "It shows floating IP %s without a port_id.", ip.ID)
	case ip.PortID.Value == "":
		known.QoSPolicyID = ip.QoSPolicyID
		return known, cloud.Fail(cloud.Detached, "the floating IP is unbound", "%s is bound to no port.", ip.Address.Value).AtRevision(ip.Revision)
	}
	return associationOf(ip), nil
}

// List implements [cloud.Store].
func (s associationStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Association, error) {
	filters := s.addresses.filters(cloud.Query{Address: query.Address, ProjectID: query.ProjectID})
	if query.Parent != "" {
		filters.Set("id", query.Parent)
	}
	ips, err := s.addresses.list(ctx, region, filters)
	return cloud.Each(cloud.Where(ips, func(ip cloud.FloatingIP) bool { return ip.PortID.Value != "" }), associationOf), err
}

// Create implements [cloud.Store]. Neutron would take an address from its port without a word, so we look first.
func (s associationStore) Create(ctx context.Context, spec cloud.Association) (cloud.Association, error) {
	bound, err := s.Get(ctx, spec)
	switch {
	case err == nil && bound.PortID != spec.PortID:
		return cloud.Association{}, cloud.Fail(cloud.InUse, "the floating IP is bound to another port",
			"%s is bound to port %s.", bound.Address, bound.PortID.Value).Adding("Unbind it, or import the association and change its port_id.")
	case cloud.Is(err, cloud.NotFound):
		return cloud.Association{}, missingTarget(err, spec.Region).About("floating_ip")
	case err != nil && !cloud.Is(err, cloud.Detached):
		return cloud.Association{}, cloud.Unsent(err)
	}
	if bound, err = s.Update(ctx, bound, spec); err != nil {
		return cloud.Association{}, err
	}
	return bound, nil
}

// Update implements [cloud.Store].
func (s associationStore) Update(ctx context.Context, current, change cloud.Association) (cloud.Association, error) {
	ip := cloud.FloatingIP{
		Meta: current.Meta, Address: cloud.Some(current.Address), PortID: current.PortID, FixedIP: current.FixedIP, QoSPolicyID: current.QoSPolicyID,
	}
	ip, err := s.addresses.Update(ctx, ip, cloud.FloatingIP{PortID: change.PortID, FixedIP: change.FixedIP})
	return associationOf(ip), err
}

// Delete implements [cloud.Store]. An address that has moved to another port is someone else's binding.
func (s associationStore) Delete(ctx context.Context, known cloud.Association) error {
	bound, err := s.Get(ctx, known)
	if err == nil && bound.Revision.Or(known.Revision.Value) < known.Revision.Value {
		return cloud.Unfinished("its reads have not caught up with the binding")
	}
	if err == nil && bound.PortID == known.PortID {
		_, err = s.Update(ctx, bound, cloud.Association{PortID: cloud.Some("")})
	}
	return err
}
