package ovh

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

type wireInterface struct {
	ID        string `json:"id,omitzero"`
	Address   string `json:"ip,omitzero"`
	NetworkID string `json:"networkId,omitzero"`
	SubnetID  string `json:"subnetId"`
	Subnet    wireID `json:"subnet,omitzero"`
}

func (w wireInterface) subnet() string { return cmp.Or(w.SubnetID, w.Subnet.ID) }

// interfaces asks by themselves for those that a gateway's answer leaves out, which it may do when there are none.
func (s gatewayStore) interfaces(ctx context.Context, p place, gateway wireGateway) ([]wireInterface, error) {
	path, all := p.region("gateway", gateway.ID, "interface"), gateway.Interfaces
	if all == nil {
		reply, err := s.call(ctx, request{method: http.MethodGet, path: path})
		if err != nil {
			return nil, unproven(err)
		}
		if json.Unmarshal(reply.Body, &all) != nil { // null agrees with the gateway that there are none
			return nil, malformed(path)
		}
	}
	if slices.ContainsFunc(all, func(i wireInterface) bool { return i.subnet() == "" }) {
		return nil, malformed(path)
	}
	return all, nil
}

type interfaceStore struct{ gateways gatewayStore }

// Kind implements [cloud.Store].
func (interfaceStore) Kind() cloud.Kind { return cloud.KindInterface }

func (w wireInterface) object(p place, gatewayID string) cloud.Interface {
	return cloud.Interface{Meta: p.meta(w.ID), RouterID: gatewayID, SubnetID: w.subnet(), PortID: w.ID, Address: w.Address}
}

// of gives one interface per subnet. A gateway shows a second one for its own traffic; ours is the one
// at the subnet's gateway address.
func (s interfaceStore) of(ctx context.Context, p place, gateway wireGateway, wanted func(wireInterface) bool) ([]cloud.Interface, error) {
	bodies, err := s.gateways.interfaces(ctx, p, gateway)
	var interfaces []cloud.Interface
	for _, body := range cloud.Where(bodies, wanted) {
		first := slices.IndexFunc(interfaces, func(i cloud.Interface) bool { return i.SubnetID == body.subnet() })
		if first < 0 {
			interfaces = append(interfaces, body.object(p, gateway.ID))
			continue
		}
		subnet, err := subnetStore(s.gateways).Get(ctx, cloud.Subnet{Meta: p.meta(body.subnet()), NetworkID: body.NetworkID})
		if err != nil {
			return nil, unproven(err)
		}
		if subnet.GatewayIP.Value == body.Address {
			interfaces[first] = body.object(p, gateway.ID)
		}
	}
	return interfaces, err
}

// Get implements [cloud.Store].
func (s interfaceStore) Get(ctx context.Context, known cloud.Interface) (cloud.Interface, error) {
	p, gateway, err := s.gateways.read(ctx, known.Region, known.RouterID)
	if err != nil {
		return known, err
	}
	if found, err := s.of(ctx, p, gateway, func(body wireInterface) bool { return body.subnet() == known.SubnetID }); err != nil {
		return known, err
	} else if len(found) > 0 && !s.handedOver(known) {
		return found[0], nil
	}
	// A region in trouble might show a gateway without its ports.
	if _, err := s.gateways.servingNetworks(ctx, known.Region); err != nil {
		return known, err
	}
	return known, cloud.Fail(cloud.Detached, "the subnet is detached", "Gateway %s has no interface on it.", known.RouterID)
}

// handedOver reports that this process has deleted the interface and then attached its subnet anew, so that
// the one on the gateway now is another resource's.
func (s interfaceStore) handedOver(known cloud.Interface) bool {
	attached, _ := s.gateways.attached.get(known.Key())
	return attached && s.gateways.hasDeleted(known.ID)
}

// List implements [cloud.Store].
func (s interfaceStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Interface, error) {
	p, err := s.gateways.place(ctx, region)
	if err != nil {
		return nil, err
	}
	gateways, err := s.gateways.readAll(ctx, p)
	if err != nil {
		return nil, err
	}
	gateways = cloud.Where(gateways, func(gateway wireGateway) bool { return cmp.Or(query.Parent, gateway.ID) == gateway.ID })
	lists, err := readEach(ctx, gateways, func(ctx context.Context, gateway wireGateway) ([]cloud.Interface, error) {
		return s.of(ctx, p, gateway, func(wireInterface) bool { return true })
	})
	return slices.Concat(lists...), err
}

// Create implements [cloud.Store].
func (s interfaceStore) Create(ctx context.Context, spec cloud.Interface) (cloud.Interface, error) {
	p, err := s.gateways.place(ctx, spec.Region)
	if err != nil {
		return cloud.Interface{}, err
	}
	s.gateways.attached.set(spec.Key(), true)
	r := request{method: http.MethodPost, path: p.region("gateway", spec.RouterID, "interface"), body: wireInterface{SubnetID: spec.SubnetID}}
	body, err := send[wireInterface](ctx, s.gateways.Backend, r)
	if err == nil && body.ID == "" {
		err = malformed(r.path)
	}
	body.SubnetID = spec.SubnetID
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
	return s.gateways.noteDeleted(known.ID, s.gateways.remove(ctx, known.Region, "gateway", known.RouterID, "interface", current.ID))
}

// CanCreate implements [cloud.Limited].
func (interfaceStore) CanCreate(i cloud.Interface) error {
	return refuse("set", limit{"port_id", i.PortID != ""})
}

// CanUpdate implements [cloud.Limited].
func (interfaceStore) CanUpdate(_, _ cloud.Interface) error { return nil }
