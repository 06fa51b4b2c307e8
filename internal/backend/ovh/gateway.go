package ovh

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

const gatewayPage = 50

type wireGatewayLabel struct {
	Name  string `json:"name"`
	Model string `json:"model"`
}

type wireGateway struct {
	wireID
	wireGatewayLabel
	Status     string          `json:"status"`
	Type       string          `json:"type"`
	Interfaces []wireInterface `json:"interfaces"`
	External   struct {
		NetworkID string          `json:"networkId"`
		SNAT      cloud.Opt[bool] `json:"snatEnabled"`
		IPs       []wireInterface `json:"ips"`
	} `json:"externalInformation"`
}

func (w wireGateway) exposed() bool { return w.Type == "public" || w.External.NetworkID != "" }

type gatewayStore struct{ *Backend }

// Kind implements [cloud.Store].
func (gatewayStore) Kind() cloud.Kind { return cloud.KindRouter }

func (w wireGateway) object(p place) cloud.Router {
	r := cloud.Router{Meta: p.meta(w.ID), ExternalNetworkID: cloud.Some(""), ExternalIPs: cloud.Some([]cloud.FixedIP{})}
	r.Name, r.Status, r.Building = nameFrom(w.Name), w.Status, w.Status == "building"
	if w.exposed() {
		r.ExternalNetworkID, r.SNAT, r.GatewaySize = text(w.External.NetworkID), w.External.SNAT, text(w.Model)
		r.ExternalIPs = shown(cloud.Each(w.External.IPs, func(ip wireInterface) cloud.FixedIP {
			return cloud.FixedIP{SubnetID: ip.SubnetID, Address: ip.Address}
		}), len(w.External.IPs) > 0)
	}
	return r
}

// regionsGateways is the one listing of v2 that can be kept to a region.
func (p place) regionsGateways() string {
	return p.v2("gateway") + "?region=" + url.QueryEscape(p.regionName)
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
	return p, gateway, denying(err, cloud.KindRouter, id)
}

func (s gatewayStore) readAll(ctx context.Context, p place) ([]wireGateway, error) {
	var all []wireGateway
	query := url.Values{"limit": {strconv.Itoa(gatewayPage)}}
	for range transport.MaxPages {
		page, err := getAll[wireGateway](ctx, s.Backend, p.region("gateway")+"?"+query.Encode())
		if cloud.Is(err, cloud.NotFound) && len(all) > 0 { // the marker was deleted: go on from the one before
			all = all[:len(all)-1]
		} else if s.lacksKind(ctx, p, err) {
			return nil, nil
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
	return gateway.object(p), cmp.Or(err, built(known.Meta, gateway.Status))
}

// List implements [cloud.Store].
func (s gatewayStore) List(ctx context.Context, region string, query cloud.Query) ([]cloud.Router, error) {
	p, err := s.place(ctx, region)
	if err != nil {
		return nil, err
	}
	return described(ctx, s.Backend, p.regionsGateways(), query, func() ([]cloud.Router, error) {
		gateways, err := s.readAll(ctx, p)
		return cloud.Each(gateways, func(gateway wireGateway) cloud.Router { return gateway.object(p) }), err
	})
}
