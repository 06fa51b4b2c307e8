package ovh

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// wireVRackNetwork is one VLAN across its regions.
type wireVRackNetwork struct {
	wireID
	Status  string          `json:"status"`
	Regions []wireVRackPart `json:"regions"`
}

type wireVRackPart struct {
	Region      string `json:"region"`
	Status      string `json:"status,omitzero"`
	OpenStackID string `json:"openstackId,omitzero"`
}

type wireNewVRackNetwork struct {
	Name    string   `json:"name"`
	VLAN    int64    `json:"vlanId"`
	Regions []string `json:"regions"`
}

func (n wireVRackNetwork) part(p place) wireVRackPart {
	if i := slices.IndexFunc(n.Regions, func(part wireVRackPart) bool { return part.Region == p.regionName }); i >= 0 {
		return n.Regions[i]
	}
	return wireVRackPart{}
}

// vRackID is the pn-... ID of a VLAN.
func (b *Backend) vRackID(ctx context.Context, p place, vlan int64) (string, error) {
	vRack, err := b.vRack.Get(ctx, memo.Only{}, func(ctx context.Context) (string, error) {
		body, err := get[wireID](ctx, b, p.project("vrack"))
		if err == nil && body.ID == "" {
			err = malformed(p.project("vrack"))
		}
		return body.ID, unproven(err)
	})
	return fmt.Sprintf("%s_%d", vRack, vlan), cloud.Unsent(err)
}

// vRackNetworks are none while the listing is silent. Nothing may depend on it.
func (b *Backend) vRackNetworks(ctx context.Context, p place) ([]wireVRackNetwork, error) {
	path := p.project("network", "private")
	networks, err := briefly(ctx, b, path, func(ctx context.Context) ([]wireVRackNetwork, error) {
		return get[[]wireVRackNetwork](ctx, b, path)
	})
	if cloud.Is(err, cloud.NotReady) {
		return nil, ctx.Err()
	}
	return networks, err
}

// createInVRack makes the VLAN in this region alone, or adds the region to it if another has it.
func (b *Backend) createInVRack(ctx context.Context, p place, name string, vlan int64) (id string, err error) {
	id, err = b.activate(ctx, p, p.project("network", "private"), wireNewVRackNetwork{name, vlan, []string{p.regionName}})
	if !cloud.Is(err, cloud.Exists) {
		return id, err
	}
	existing, err := b.vRackID(ctx, p, vlan)
	if err != nil {
		return "", err
	}
	return b.activate(ctx, p, p.project("network", "private", existing, "region"), wireVRackPart{Region: p.regionName})
}

// activate posts to the global API, and waits for the region's part of the network.
func (b *Backend) activate(ctx context.Context, p place, path string, body any) (id string, err error) {
	global, err := send[wireVRackNetwork](ctx, b, request{method: http.MethodPost, path: path, body: body})
	if err == nil && global.ID == "" {
		err = malformed(path)
	}
	if err != nil {
		return "", err
	}
	err = b.poll(ctx, func() error {
		latest, err := getOne[wireVRackNetwork](ctx, b, p.project("network", "private", global.ID), global.ID)
		if err != nil {
			return err
		}
		part := latest.part(p)
		switch id = part.OpenStackID; {
		case id != "" && part.Status != "BUILDING": // the whole network's status may be another region's
			return nil
		case isError(latest.Status):
			return failed(latest.Status)
		}
		return errUnfinished
	})
	return id, err
}
