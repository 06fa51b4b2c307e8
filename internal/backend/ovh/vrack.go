package ovh

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"

	"terraform-provider-holdfast/internal/cloud"
)

// highestVLAN is the highest that OVHcloud's control panel offers.
const highestVLAN = 4000

// wireVRackNetwork is one VLAN across its regions.
type wireVRackNetwork struct {
	wireID
	VLAN    int64           `json:"vlanId"`
	Regions []wireVRackPart `json:"regions"`
}

type wireVRackPart struct {
	Region      string `json:"region"`
	Status      string `json:"status,omitzero"`
	OpenStackID string `json:"openstackId,omitzero"`
}

type wireNewNetwork struct {
	Name    string           `json:"name"`
	VLAN    cloud.Opt[int64] `json:"vlanId,omitzero"`
	Regions []string         `json:"regions,omitzero"`
}

func (n wireVRackNetwork) part(p place) wireVRackPart {
	if i := slices.IndexFunc(n.Regions, func(part wireVRackPart) bool { return part.Region == p.regionName }); i >= 0 {
		return n.Regions[i]
	}
	return wireVRackPart{}
}

func (s networkStore) vRackNetworks(ctx context.Context, p place) ([]wireVRackNetwork, error) {
	networks, err := getAll[wireVRackNetwork](ctx, s.Backend, p.project("network", "private"))
	return networks, cloud.Unsent(unproven(err))
}

// WithNaturalKey implements [cloud.Tokenless]. A region holds a VLAN once, so picking a free one at random
// here, where OVHcloud would pick one unseen, lets a lost create be told from everyone else's.
func (s networkStore) WithNaturalKey(ctx context.Context, spec cloud.Network) (cloud.Network, error) {
	p, err := s.place(ctx, spec.Region)
	if err != nil || spec.VLAN.Set {
		return spec, err
	}
	region, err := get[wireRegion](ctx, s.Backend, p.region())
	if err != nil || region.Type == "localzone" { // which has no VLANs
		return spec, unproven(err)
	}
	taken, err := s.vRackNetworks(ctx, p)
	if err != nil {
		return spec, err
	}
	for _, vlan := range rand.Perm(highestVLAN) {
		if spec.VLAN = cloud.Some(int64(vlan + 1)); !slices.ContainsFunc(taken, func(n wireVRackNetwork) bool { return n.VLAN == spec.VLAN.Value }) {
			return spec, nil
		}
	}
	return spec, cloud.Fail(cloud.Invalid, "the vRack has no free VLAN", "Delete a network that is not in use.")
}

// Create implements [cloud.Store].
func (s networkStore) Create(ctx context.Context, spec cloud.Network) (created cloud.Network, err error) {
	p, err := s.place(ctx, spec.Region)
	if err != nil {
		return created, err
	}
	// The first region of a VLAN is created another way than the rest, so they take turns.
	turn, err := s.vlans.Get(ctx, spec.VLAN.Or(-1), func(context.Context) (*sync.Mutex, error) { return &sync.Mutex{}, nil })
	if err != nil {
		return created, cloud.Unsent(err)
	}
	turn.Lock()
	defer turn.Unlock()

	if spec.Description.Value != "" {
		created.Meta, err = s.v2Create(ctx, p, p.v2("network"), v2Spec{Name: cloud.Some(spec.Name.Value), Description: spec.Description, VLAN: spec.VLAN})
		return created, err
	}
	globals, err := s.vRackNetworks(ctx, p)
	if err != nil {
		return created, err
	}
	var id string
	r := request{method: http.MethodPost, path: p.region("network"), body: wireNewNetwork{Name: spec.Name.Value, VLAN: spec.VLAN}}
	if i := slices.IndexFunc(globals, func(n wireVRackNetwork) bool { return spec.VLAN == cloud.Some(n.VLAN) }); i >= 0 {
		r.path, r.body = p.project("network", "private", globals[i].ID, "region"), wireVRackPart{Region: p.regionName}
		id, err = s.activate(ctx, p, r)
	} else if spec.VLAN == cloud.Some[int64](0) { // which the regional route refuses
		r.path, r.body = p.project("network", "private"), wireNewNetwork{spec.Name.Value, spec.VLAN, []string{p.regionName}}
		id, err = s.activate(ctx, p, r)
	} else if id, err = s.operate(ctx, p, r, "network#create"); err == nil && id == "" {
		err = malformed(r.path)
	}
	created.Meta = p.meta(id)
	created.Building = true
	return created, err
}

// activate sends a request to the global API, and waits for the region's part of the network.
func (s networkStore) activate(ctx context.Context, p place, r request) (id string, err error) {
	global, err := send[wireVRackNetwork](ctx, s.Backend, r)
	if err == nil && global.ID == "" {
		err = malformed(r.path)
	}
	if err != nil {
		return "", err
	}
	err = s.poll(ctx, func() error {
		latest, err := getOne[wireVRackNetwork](ctx, s.Backend, p.project("network", "private", global.ID), global.ID)
		if err != nil {
			return err
		}
		if id = latest.part(p).OpenStackID; id == "" || latest.part(p).Status != "ACTIVE" {
			return errUnfinished
		}
		return nil
	})
	return id, err
}
