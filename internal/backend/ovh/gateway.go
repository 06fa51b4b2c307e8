package ovh

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

const (
	gatewayPage  = 50
	defaultModel = "s"
)

type wireGatewayLabel struct {
	Name  string `json:"name"`
	Model string `json:"model"`
}

type wireGateway struct {
	wireID
	wireGatewayLabel
	Status     string          `json:"status"`
	Interfaces []wireInterface `json:"interfaces"`
	External   *struct {
		NetworkID string          `json:"networkId"`
		SNAT      cloud.Opt[bool] `json:"snatEnabled"`
		IPs       []wireInterface `json:"ips"`
	} `json:"externalInformation"`
}

type gatewayStore struct{ *Backend }

// Kind implements [cloud.Store].
func (gatewayStore) Kind() cloud.Kind { return cloud.KindRouter }

func (w wireGateway) object(p place) cloud.Router {
	r := cloud.Router{Meta: p.meta(w.ID), ExternalNetworkID: cloud.Some(""), ExternalIPs: cloud.Some([]cloud.FixedIP{})}
	r.Name, r.Building = cloud.Some(w.Name), w.Status == "building"
	if w.External != nil {
		r.ExternalNetworkID.Value, r.SNAT, r.GatewaySize = w.External.NetworkID, w.External.SNAT, cloud.Some(w.Model)
		r.ExternalIPs.Value = cloud.Each(w.External.IPs, func(ip wireInterface) cloud.FixedIP { return cloud.FixedIP{SubnetID: ip.SubnetID, Address: ip.Address} })
	}
	return r
}

// read is a gateway, with a 404 confirmed by every page of the listing.
func (s gatewayStore) read(ctx context.Context, region, id string) (place, wireGateway, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return p, wireGateway{}, err
	}
	gateway, err := getOne[wireGateway](ctx, s.Backend, p.region("gateway", id), id)
	if err != nil {
		gateway, err = confirmedBy(err, func() ([]wireGateway, error) { return s.readAll(ctx, p) }, func(other wireGateway) bool { return other.ID == id })
	}
	return p, gateway, err
}

func (s gatewayStore) readAll(ctx context.Context, p place) ([]wireGateway, error) {
	var all []wireGateway
	query := url.Values{"limit": {strconv.Itoa(gatewayPage)}}
	for range transport.MaxPages {
		page, err := getAll[wireGateway](ctx, s.Backend, p.region("gateway")+"?"+query.Encode())
		if cloud.Is(err, cloud.NotFound) && len(all) > 0 { // the marker was deleted: go on from the one before
			all = all[:len(all)-1]
		} else if err != nil {
			return nil, unproven(err)
		} else if len(page) > 0 && slices.ContainsFunc(all, func(seen wireGateway) bool { return seen.ID == page[0].ID }) {
			break
		} else if all = append(all, page...); len(page) < gatewayPage {
			return all, nil
		}
		if query.Del("marker"); len(all) > 0 {
			query.Set("marker", all[len(all)-1].ID)
		}
	}
	return nil, transport.Endless("GET " + p.region("gateway"))
}

// Get implements [cloud.Store].
func (s gatewayStore) Get(ctx context.Context, known cloud.Router) (cloud.Router, error) {
	p, gateway, err := s.read(ctx, known.Region, known.ID)
	return gateway.object(p), err
}

// List implements [cloud.Store].
func (s gatewayStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Router, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	return described(ctx, s.Backend, p.v2("gateway"), query, func() ([]cloud.Router, error) {
		gateways, err := s.readAll(ctx, p)
		return cloud.Each(gateways, func(gateway wireGateway) cloud.Router { return gateway.object(p) }), err
	})
}

func externalGateway(enabled bool, model string) *v2External {
	if !enabled {
		return &v2External{}
	}
	return &v2External{Enabled: true, Model: strings.ToUpper(cmp.Or(model, defaultModel))}
}

// Create implements [cloud.Store]. It uses v2, as v1 creates a gateway only together with a subnet.
func (s gatewayStore) Create(ctx context.Context, spec cloud.Router) (created cloud.Router, err error) {
	p, err := s.place(ctx, spec.Region)
	if err == nil {
		created.Meta, err = s.v2Create(ctx, p, p.v2("gateway"), v2Spec{
			Name: cloud.Some(spec.Name.Value), Description: spec.Description,
			External: externalGateway(spec.ExternalNetworkID.Value != "", spec.GatewaySize.Value),
		})
	}
	return created, err
}

// Update implements [cloud.Store].
func (s gatewayStore) Update(ctx context.Context, current, change cloud.Router) (cloud.Router, error) {
	p, gateway, err := s.read(ctx, current.Region, current.ID)
	if err != nil {
		return current, err
	}
	label := wireGatewayLabel{change.Name.Or(gateway.Name), change.GatewaySize.Or(cmp.Or(gateway.Model, defaultModel))}
	wasExposed := gateway.External != nil
	exposed := change.ExternalNetworkID.Value != "" || wasExposed && !change.ExternalNetworkID.Set
	if change.Description.Set || wasExposed && !exposed {
		err = s.v2Update(ctx, p.v2("gateway"), current.ID, current.ID, func(now v2Object) v2Spec {
			attached := cloud.Each(gateway.Interfaces, func(i wireInterface) string { return i.SubnetID })
			if now.Current != nil { // read together with the checksum, so it has what was attached meanwhile
				attached = append(attached, cloud.Each(now.Current.Subnets.Value, wireID.uuid)...)
			}
			slices.Sort(attached)
			return v2Spec{
				Name: cloud.Some(label.Name), Description: cmp.Or(change.Description, now.description()), External: externalGateway(exposed, label.Model),
				Subnets: cloud.Some(cloud.Each(slices.Compact(attached), func(id string) wireID { return wireID{id} })),
			}
		})
	} else {
		if exposed && !wasExposed {
			_, err = s.call(ctx, request{method: http.MethodPost, path: p.region("gateway", current.ID, "expose")})
		}
		if err == nil && (change.Name.Set || change.GatewaySize.Set) {
			_, err = s.call(ctx, request{method: http.MethodPut, path: p.region("gateway", current.ID), body: label})
		}
	}
	if err != nil {
		return current, err
	}
	return s.Get(ctx, current)
}

// Delete implements [cloud.Store].
func (s gatewayStore) Delete(ctx context.Context, known cloud.Router) error {
	p, err := s.place(ctx, known.Region)
	if err == nil {
		_, err = s.operate(ctx, p, request{method: http.MethodDelete, path: p.region("gateway", known.ID)}, "gateway#delete")
	}
	return err
}

// CanCreate implements [cloud.Limited].
func (s gatewayStore) CanCreate(r cloud.Router) error { return s.CanUpdate(r, r) }

// CanUpdate implements [cloud.Limited]. SNAT is always on, and the address OVHcloud's choice.
func (gatewayStore) CanUpdate(_, r cloud.Router) error {
	return cmp.Or(refuseTags(r.Meta), refuse("set",
		limit{"enable_snat", !r.SNAT.Or(true)}, limit{"external_fixed_ips", len(r.ExternalIPs.Value) > 0}, limit{"admin_state_up", r.AdminStateUp.Set},
		limit{"availability_zone_hints", len(r.AvailabilityZones.Value) > 0}, limit{"flavor_id", r.FlavorID.Value != ""}))
}
