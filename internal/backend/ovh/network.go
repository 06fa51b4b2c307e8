package ovh

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

type wireNetwork struct {
	wireID
	Name       string   `json:"name"`
	Status     string   `json:"status"`
	Visibility string   `json:"visibility"`
	VLAN       *int64   `json:"vlanId"`
	SubnetIDs  []string `json:"subnetIds"`
}

type networkStore struct{ *Backend }

// Kind implements [cloud.Store].
func (networkStore) Kind() cloud.Kind { return cloud.KindNetwork }

func (s networkStore) object(ctx context.Context, p place, w wireNetwork) cloud.Network {
	n := cloud.Network{Meta: p.meta(w.ID), External: cloud.Some(w.Visibility == "public"), SubnetIDs: slices.Sorted(slices.Values(w.SubnetIDs))}
	n.Name, n.Building = cloud.Some(w.Name), w.Status == "BUILDING"
	if n.External.Value {
		n.ProjectID = ""
		return n
	}
	if n.VLAN = cloud.Given(w.VLAN); n.VLAN.Set {
		vRack, _ := s.vRack.Get(ctx, memo.Only{}, func(ctx context.Context) (string, error) { // without it, ovh_id is left as it is
			body, err := get[wireID](ctx, s.Backend, p.project("vrack"))
			return body.ID, unproven(err)
		})
		if vRack != "" {
			n.OVHID = cloud.Some(fmt.Sprintf("%s_%d", vRack, n.VLAN.Value))
		}
	}
	return n
}

// Get implements [cloud.Store]. The global listing can veto a deletion, but never prove one.
func (s networkStore) Get(ctx context.Context, known cloud.Network) (cloud.Network, error) {
	p, err := s.place(ctx, known.Region)
	if err != nil {
		return known, err
	}
	body, err := getOne[wireNetwork](ctx, s.Backend, p.region("network", known.ID), known.ID)
	if err == nil {
		return s.object(ctx, p, body), nil
	}
	network, denial := confirmed(ctx, s, known, err)
	if !cloud.Is(denial, cloud.NotFound) {
		return network, denial
	}
	globals, err := s.vRackNetworks(ctx, p)
	if slices.ContainsFunc(globals, func(global wireVRackNetwork) bool { return global.part(p).OpenStackID == known.ID }) {
		return known, disagreement("the vRack")
	}
	return known, cmp.Or(err, denial)
}

// List implements [cloud.Store].
func (s networkStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Network, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	return described(ctx, s.Backend, p.v2("network"), query, func() ([]cloud.Network, error) {
		bodies, err := getAll[wireNetwork](ctx, s.Backend, p.region("network"))
		if err == nil && len(bodies) == 0 {
			err = cloud.Fail(cloud.NoAnswer, "its listings are empty", "It does not list even the public network.")
		}
		return cloud.Each(bodies, func(body wireNetwork) cloud.Network { return s.object(ctx, p, body) }), unproven(err)
	})
}

// Update implements [cloud.Store]. It uses v2, as v1 can only rename all regions of a VLAN at once.
func (s networkStore) Update(ctx context.Context, current, change cloud.Network) (cloud.Network, error) {
	p, err := s.place(ctx, current.Region)
	if err == nil && change.Name.Set && change.Name != current.Name {
		err = s.v2Update(ctx, p.v2("network"), current.ID, current.ID, func(v2Object) v2Spec { return v2Spec{Name: change.Name} })
		current.Name = change.Name
	}
	return current, err
}

// Delete implements [cloud.Store]. The global route would delete the VLAN in every region.
func (s networkStore) Delete(ctx context.Context, known cloud.Network) error {
	return s.remove(ctx, known.Region, "network", known.ID)
}

// CanCreate implements [cloud.Limited].
func (s networkStore) CanCreate(n cloud.Network) error {
	untagged := limit{"description", n.Description.Value != "" && n.VLAN == cloud.Some[int64](0)}
	n.Description = cloud.Opt[string]{}
	return cmp.Or(s.CanUpdate(n, n), refuse("give VLAN 0 a", untagged))
}

// CanUpdate implements [cloud.Limited].
func (networkStore) CanUpdate(_, n cloud.Network) error {
	return cmp.Or(refuseTags(n.Meta), refuse("change a network's", limit{"description", n.Description.Set}), refuse("set",
		limit{"mtu", n.MTU.Set}, limit{"port_security_enabled", n.PortSecurity.Set}, limit{"admin_state_up", n.AdminStateUp.Set},
		limit{"shared", n.Shared.Set}, limit{"external", n.External.Value}, limit{"transparent_vlan", n.TransparentVLAN.Value},
		limit{"physical_network", n.PhysicalNetwork.Value != ""}, limit{"dns_domain", n.DNSDomain.Set},
		limit{"qos_policy_id", n.QoSPolicyID.Set}, limit{"availability_zone_hints", len(n.AvailabilityZones.Value) > 0}))
}
