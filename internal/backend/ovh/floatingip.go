package ovh

import (
	"cmp"
	"context"
	"net/http"

	"terraform-provider-holdfast/internal/cloud"
)

type wireFloatingIP struct {
	wireID
	Address   string `json:"ip"`
	Status    string `json:"status"`
	NetworkID string `json:"networkId"`
	Target    struct {
		PortID    string `json:"id"`
		Address   string `json:"ip"`
		GatewayID string `json:"gatewayId"`
	} `json:"associatedEntity"`
}

type floatingIPStore struct{ *Backend }

// Kind implements [cloud.Store].
func (floatingIPStore) Kind() cloud.Kind { return cloud.KindFloatingIP }

func (s floatingIPStore) object(ctx context.Context, p place, w wireFloatingIP) (cloud.FloatingIP, error) {
	if w.NetworkID == "" {
		networks, err := s.knownNetworks(ctx, p)
		if err != nil {
			return cloud.FloatingIP{}, err
		}
		used, _ := extNet(networks)
		w.NetworkID = used.ID
	}
	meta := p.meta(w.ID)
	meta.Status = w.Status
	return cloud.FloatingIP{
		Meta: meta, ExternalNetworkID: w.NetworkID, Address: text(w.Address),
		PortID: cloud.Some(w.Target.PortID), FixedIP: cloud.Some(w.Target.Address), RouterID: w.Target.GatewayID,
	}, nil
}

func (p place) floatingIPs() string { return p.v2("publicIp", "floating") }

// Get implements [cloud.Store].
func (s floatingIPStore) Get(ctx context.Context, known cloud.FloatingIP) (cloud.FloatingIP, error) {
	p, err := s.place(ctx, known.Region)
	if err != nil {
		return known, err
	}
	body, err := getOne[wireFloatingIP](ctx, s.Backend, p.region("floatingip", known.ID), known.ID)
	if err != nil {
		listed, err := confirmed(ctx, s, known, err)
		return listed, denying(err, cloud.KindFloatingIP, known.ID)
	}
	if err := built(known.Meta, body.Status); err != nil {
		return known, err
	}
	return s.object(ctx, p, body)
}

// List implements [cloud.Store].
func (s floatingIPStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.FloatingIP, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	return described(ctx, s.Backend, p.floatingIPs(), query, func() ([]cloud.FloatingIP, error) {
		bodies, err := getAll[wireFloatingIP](ctx, s.Backend, p.region("floatingip"))
		if s.lacksKind(ctx, p, err) {
			return nil, nil
		} else if err != nil {
			return nil, unproven(err)
		}
		return readEach(ctx, bodies, func(ctx context.Context, body wireFloatingIP) (cloud.FloatingIP, error) {
			return s.object(ctx, p, body)
		})
	})
}

// Offers implements [cloud.Offering].
func (s floatingIPStore) Offers(ctx context.Context, region string, f cloud.FloatingIP) error {
	return s.offersWayOut(ctx, region, s.Kind(), f.ExternalNetworkID)
}

// Create implements [cloud.Store]. It uses v2, as v1 allocates an address only for an instance.
func (s floatingIPStore) Create(ctx context.Context, spec cloud.FloatingIP) (created cloud.FloatingIP, err error) {
	p, err := s.place(ctx, spec.Region)
	if err = cmp.Or(err, s.Offers(ctx, spec.Region, spec)); err == nil {
		created.Meta, err = s.v2Create(ctx, p, p.floatingIPs(), v2Spec{Description: spec.Description})
	}
	return created, err
}

// Update implements [cloud.Store].
func (s floatingIPStore) Update(ctx context.Context, current, change cloud.FloatingIP) (cloud.FloatingIP, error) {
	p, err := s.place(ctx, current.Region)
	if err == nil && change.Description.Set {
		err = s.v2Update(ctx, p.floatingIPs(), current.Address.Value, current.ID, func(v2Object) v2Spec { return v2Spec{Description: change.Description} })
		current.Description = change.Description
	}
	if err == nil && change.PortID == cloud.Some("") && current.PortID.Value != "" {
		_, err = s.call(ctx, request{method: http.MethodPost, path: p.region("floatingip", current.ID, "detach")})
		current.PortID, current.FixedIP = change.PortID, cloud.Some("")
	}
	return current, err
}

// Delete implements [cloud.Store].
func (s floatingIPStore) Delete(ctx context.Context, known cloud.FloatingIP) error {
	return s.remove(ctx, known.Region, "floatingip", known.ID)
}

// CanCreate implements [cloud.Limited].
func (s floatingIPStore) CanCreate(f cloud.FloatingIP) error { return s.CanUpdate(f, f) }

// CanUpdate implements [cloud.Limited]. The API can unbind an address, but not bind it to a port.
func (floatingIPStore) CanUpdate(_, f cloud.FloatingIP) error {
	return cmp.Or(refuseTags(f.Meta), refuse("set",
		limit{"port_id", f.PortID.Value != ""}, limit{"fixed_ip", f.FixedIP.Value != ""}, limit{"ip_address", f.Address.Set},
		limit{"subnet_id", f.SubnetID.Value != ""}, limit{"subnet_ids", len(f.SubnetChoices.Value) > 0},
		limit{"dns_name", f.DNSName.Value != ""}, limit{"dns_domain", f.DNSDomain.Value != ""}))
}
