package ovh

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-holdfast/internal/cloud"
)

type wireNetwork struct {
	wireID
	Name       string   `json:"name"`
	Status     string   `json:"status"`
	Visibility string   `json:"visibility"`
	VLAN       *int64   `json:"vlanId"`
	SubnetIDs  []string `json:"subnetIds"`
}

func (w wireNetwork) isPublic() bool {
	return w.Visibility == "public" || w.Visibility == "" && w.VLAN == nil && strings.HasPrefix(w.Name, cloud.OVHExternalNetwork)
}

func (b *Backend) readNetworks(ctx context.Context, p place) ([]wireNetwork, error) {
	networks, err := getAll[wireNetwork](ctx, b, p.region("network"))
	if err == nil && len(networks) == 0 {
		err = cloud.Fail(cloud.NoAnswer, "its listings are empty", "It does not list even the public network.")
	}
	if err == nil {
		b.networks.set(p.regionName, networks)
	}
	return networks, unproven(err)
}

type networkStore struct{ *Backend }

// Kind implements [cloud.Store].
func (networkStore) Kind() cloud.Kind { return cloud.KindNetwork }

func (s networkStore) object(ctx context.Context, p place, w wireNetwork) (cloud.Network, error) {
	n := cloud.Network{Meta: p.meta(w.ID), External: cloud.Some(w.isPublic()), SubnetIDs: w.SubnetIDs}
	n.Name, n.Status, n.Building = nameFrom(w.Name), w.Status, w.Status == "BUILDING"
	if w.isPublic() {
		n.ProjectID = ""
	} else if n.VLAN = cloud.Given(w.VLAN); n.VLAN.Set {
		id, err := s.vRackID(ctx, p, n.VLAN.Value)
		n.OVHID = shown(id, err == nil) // without it, ovh_id is left as it is
	}
	// A delete takes the subnets along, so a list that is left out must not pass for an empty one.
	if w.SubnetIDs == nil && !w.isPublic() {
		subnets, err := getAll[wireSubnet](ctx, s.Backend, p.region("network", w.ID, "subnet"))
		if err != nil {
			return n, unproven(err)
		}
		n.SubnetIDs = cloud.Each(subnets, wireSubnet.uuid)
	}
	n.SubnetIDs = slices.Sorted(slices.Values(n.SubnetIDs))
	return n, nil
}

// Get implements [cloud.Store]. The global listing can veto a deletion, but never prove one.
func (s networkStore) Get(ctx context.Context, known cloud.Network) (cloud.Network, error) {
	p, err := s.place(ctx, known.Region)
	if err != nil {
		return known, err
	}
	body, err := getOne[wireNetwork](ctx, s.Backend, p.region("network", known.ID), known.ID)
	if err != nil {
		body, err = confirmedBy(err, func() ([]wireNetwork, error) { return s.readNetworks(ctx, p) }, func(other wireNetwork) bool { return other.ID == known.ID })
	}
	if cloud.Is(err, cloud.NotFound) && !s.hasDeleted(known.ID) {
		err = cmp.Or(s.vRackVeto(ctx, p, known.ID), err)
	}
	if err = cmp.Or(err, built(known.Meta, body.Status)); err != nil {
		return known, err
	}
	return s.object(ctx, p, body)
}

func (s networkStore) vRackVeto(ctx context.Context, p place, id string) error {
	globals, err := s.vRackNetworks(ctx, p)
	if slices.ContainsFunc(globals, func(global wireVRackNetwork) bool { return global.part(p).OpenStackID == id }) {
		return disagreement("the vRack")
	}
	return err
}

// List implements [cloud.Store].
func (s networkStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Network, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	return described(ctx, s.Backend, p.v2("network"), query, func() ([]cloud.Network, error) {
		bodies, err := s.readNetworks(ctx, p)
		if err != nil {
			return nil, err
		}
		return readEach(ctx, bodies, func(ctx context.Context, body wireNetwork) (cloud.Network, error) { return s.object(ctx, p, body) })
	})
}

// HasNoToken implements [cloud.Tokenless]. A description cannot change, so a token would stay in it. Only a
// network without a VLAN needs one.
func (networkStore) HasNoToken() {}

// Create implements [cloud.Store]. It uses v2, which involves no other region. The regional route of v1 is
// known to work only together with a subnet, so the global one is what is left where v2 refuses.
func (s networkStore) Create(ctx context.Context, spec cloud.Network) (created cloud.Network, err error) {
	p, err := s.place(ctx, spec.Region)
	if err != nil {
		return created, err
	}
	name, description := nameTo(spec.Name), text(spec.Description.Value)
	created.Meta, err = s.v2Create(ctx, p, p.v2("network"), v2Spec{Name: name, Description: description, VLAN: spec.VLAN})
	if created.ID != "" || !cloud.Is(err, cloud.Exists, cloud.Unsupported, cloud.Denied) {
		return created, err
	}
	if !spec.VLAN.Set || description.Set {
		return created, cloud.Evidence(err).Adding("A network that has a vlan_id and no description can be created through API v1 as well.")
	}
	created.ID, err = s.createInVRack(ctx, p, name.Value, spec.VLAN.Value)
	return created, err
}

// Update implements [cloud.Store]. It uses v2, as v1 can only rename all regions of a VLAN at once.
func (s networkStore) Update(ctx context.Context, current, change cloud.Network) (cloud.Network, error) {
	p, err := s.place(ctx, current.Region)
	if err == nil && change.Name.Set && change.Name != current.Name {
		err = s.v2Update(ctx, p.v2("network"), current.ID, current.ID, func(v2Object) v2Spec { return v2Spec{Name: nameTo(change.Name)} })
		current.Name = change.Name
	}
	return current, err
}

// Delete implements [cloud.Store]. The global route would delete the VLAN in every region.
func (s networkStore) Delete(ctx context.Context, known cloud.Network) error {
	return s.noteDeleted(known.ID, s.remove(ctx, known.Region, "network", known.ID))
}

// Offers implements [cloud.Offering].
func (s networkStore) Offers(ctx context.Context, region string, n cloud.Network) error {
	p, err := s.place(ctx, region)
	if err != nil || !n.VLAN.Set {
		return err
	}
	return s.needsFullRegion(ctx, p, "VLANs")
}

// CanCreate implements [cloud.Limited].
func (s networkStore) CanCreate(n cloud.Network) error {
	noRoom := !n.VLAN.Set && utf8.RuneCountInString(n.Description.Value) > cloud.MaxText-cloud.TokenLength
	n.Description = cloud.Opt[string]{}
	return cmp.Or(s.CanUpdate(n, n), refuse("fit Holdfast's mark into so long a", limit{"description", noRoom}))
}

// CanUpdate implements [cloud.Limited].
func (networkStore) CanUpdate(_, n cloud.Network) error {
	return cmp.Or(refuseTags(n.Meta), refuse("change a network's", limit{"description", n.Description.Set}), refuse("set",
		limit{"mtu", n.MTU.Set}, limit{"port_security_enabled", n.PortSecurity.Set}, limit{"admin_state_up", n.AdminStateUp.Set},
		limit{"shared", n.Shared.Set}, limit{"external", n.External.Value}, limit{"transparent_vlan", n.TransparentVLAN.Value},
		limit{"physical_network", n.PhysicalNetwork.Value != ""}, limit{"dns_domain", n.DNSDomain.Set},
		limit{"qos_policy_id", n.QoSPolicyID.Set}, limit{"availability_zone_hints", len(n.AvailabilityZones.Value) > 0}))
}
