package ovh

import (
	"context"
	"net/http"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

type wireInterface struct {
	ID        string `json:"id,omitzero"`
	Address   string `json:"ip,omitzero"`
	NetworkID string `json:"networkId,omitzero"`
	SubnetID  string `json:"subnetId"`
}

type interfaceStore struct{ gateways gatewayStore }

// Kind implements [cloud.Store].
func (interfaceStore) Kind() cloud.Kind { return cloud.KindInterface }

func (w wireInterface) object(p place, gatewayID string) cloud.Interface {
	return cloud.Interface{Meta: p.meta(w.ID), RouterID: gatewayID, SubnetID: w.SubnetID, PortID: w.ID, Address: w.Address}
}

// of gives one interface per subnet. A gateway shows a second one for its own traffic; ours is the one
// at the subnet's gateway address.
func (s interfaceStore) of(ctx context.Context, p place, gateway wireGateway) ([]cloud.Interface, error) {
	var interfaces []cloud.Interface
	for _, body := range gateway.Interfaces {
		first := slices.IndexFunc(interfaces, func(i cloud.Interface) bool { return i.SubnetID == body.SubnetID })
		if first < 0 {
			interfaces = append(interfaces, body.object(p, gateway.ID))
			continue
		}
		subnet, err := getOne[wireSubnet](ctx, s.gateways.Backend, p.region("network", body.NetworkID, "subnet", body.SubnetID), body.SubnetID)
		if err != nil {
			return nil, unproven(err)
		}
		if subnet.GatewayIP == body.Address {
			interfaces[first] = body.object(p, gateway.ID)
		}
	}
	return interfaces, nil
}

// Get implements [cloud.Store].
func (s interfaceStore) Get(ctx context.Context, known cloud.Interface) (cloud.Interface, error) {
	p, gateway, err := s.gateways.read(ctx, known.Region, known.RouterID)
	if err == nil && gateway.Interfaces == nil {
		err = malformed(p.region("gateway", known.RouterID))
	}
	if err != nil {
		return known, err
	}
	gateway.Interfaces = cloud.Where(gateway.Interfaces, func(body wireInterface) bool { return body.SubnetID == known.SubnetID })
	if found, err := s.of(ctx, p, gateway); err != nil {
		return known, err
	} else if len(found) > 0 {
		return found[0], nil
	}
	// A region in trouble might show a gateway without its ports.
	if _, err := s.gateways.servingNetworks(ctx, known.Region); err != nil {
		return known, err
	}
	return known, cloud.Fail(cloud.Detached, "the subnet is detached", "Gateway %s has no interface on it.", known.RouterID)
}

// List implements [cloud.Store].
func (s interfaceStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Interface, error) {
	p, err := s.gateways.place(ctx, region)
	if err != nil {
		return nil, err
	}
	gateways, err := s.gateways.readAll(ctx, p)
	var all []cloud.Interface
	for _, gateway := range gateways {
		if err == nil && (query.Parent == "" || query.Parent == gateway.ID) {
			var interfaces []cloud.Interface
			interfaces, err = s.of(ctx, p, gateway)
			all = append(all, interfaces...)
		}
	}
	return all, err
}

// Create implements [cloud.Store].
func (s interfaceStore) Create(ctx context.Context, spec cloud.Interface) (cloud.Interface, error) {
	p, err := s.gateways.place(ctx, spec.Region)
	if err != nil {
		return cloud.Interface{}, err
	}
	r := request{method: http.MethodPost, path: p.region("gateway", spec.RouterID, "interface"), body: wireInterface{SubnetID: spec.SubnetID}}
	body, err := send[wireInterface](ctx, s.gateways.Backend, r)
	if err == nil && body.ID == "" {
		err = malformed(r.path)
	}
	return body.object(p, spec.RouterID), err
}

// Update implements [cloud.Store]. An interface has nothing to change in the cloud.
func (interfaceStore) Update(_ context.Context, current, _ cloud.Interface) (cloud.Interface, error) {
	return current, nil
}

// Delete implements [cloud.Store]. The port may be another one than in the state.
func (s interfaceStore) Delete(ctx context.Context, known cloud.Interface) error {
	current, err := s.Get(ctx, known)
	if err != nil {
		return err
	}
	return s.gateways.remove(ctx, known.Region, "gateway", known.RouterID, "interface", current.ID)
}

// CanCreate implements [cloud.Limited].
func (interfaceStore) CanCreate(i cloud.Interface) error {
	return refuse("set", limit{"port_id", i.PortID != ""})
}

// CanUpdate implements [cloud.Limited].
func (interfaceStore) CanUpdate(_, _ cloud.Interface) error { return nil }
