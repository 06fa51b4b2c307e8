package ovh

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

const networkService = "network"

type wireRegion struct {
	Name     string `json:"name"`
	Status   string `json:"status"`
	Type     string `json:"type"`
	Services []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	} `json:"services"`
}

// service is the status of one of the region's services, and false if the region lists other services only.
func (r wireRegion) service(name string) (status string, offered bool) {
	for _, service := range r.Services {
		if service.Name == name {
			return service.Status, true
		}
	}
	return "", len(r.Services) == 0
}

// saysDown is false for a status that is left out, which says nothing.
func saysDown(status string) bool { return status != "" && status != "UP" }

func (b *Backend) readRegion(ctx context.Context, p place) (wireRegion, error) {
	region, err := get[wireRegion](ctx, b, p.region())
	if err == nil && region.Name+region.Status == "" {
		err = malformed(p.region())
	}
	if err == nil {
		b.localZones.set(p.regionName, region.Type == "localzone")
	}
	return region, unproven(err)
}

// readRegionBriefly is for when no answer is no obstacle.
func (b *Backend) readRegionBriefly(ctx context.Context, p place) (wireRegion, error) {
	return briefly(ctx, b, p.region(), func(ctx context.Context) (wireRegion, error) { return b.readRegion(ctx, p) })
}

// isLocalZone is false for a region that does not tell.
func (b *Backend) isLocalZone(ctx context.Context, p place) bool {
	if _, known := b.localZones.get(p.regionName); !known {
		_, _ = b.readRegionBriefly(ctx, p)
	}
	local, _ := b.localZones.get(p.regionName)
	return local
}

// needsFullRegion refuses what a Local Zone lacks.
func (b *Backend) needsFullRegion(ctx context.Context, p place, what string) error {
	if !b.isLocalZone(ctx, p) {
		return nil
	}
	return cloud.Fail(cloud.Unsupported, "a Local Zone has no "+what, "Leave them out in %s, or choose another region.", p.regionName).For(cloud.ReasonMissingFeature)
}

// lacksKind reports whether a listing of gateways or floating IPs failed because the region can have none.
func (b *Backend) lacksKind(ctx context.Context, p place, err error) bool {
	return cloud.HasReason(err, cloud.ReasonMissingFeature) || cloud.Is(err, cloud.NotFound, cloud.NoAnswer) && b.isLocalZone(ctx, p)
}

// extNet is where the API puts every gateway and floating IP, though a region may have more public networks.
func extNet(networks []wireNetwork) (wireNetwork, bool) {
	public := cloud.Where(networks, wireNetwork.isPublic)
	if len(public) == 0 {
		return wireNetwork{}, false
	}
	return public[max(0, slices.IndexFunc(public, func(n wireNetwork) bool { return n.Name == cloud.OVHExternalNetwork }))], true
}

// knownNetworks are those of the region's last listing, which will do to tell its public networks.
func (b *Backend) knownNetworks(ctx context.Context, p place) ([]wireNetwork, error) {
	if networks, listed := b.networks.get(p.regionName); listed {
		return networks, nil
	}
	return b.readNetworks(ctx, p)
}

// offersWayOut refuses a gateway or floating IP that the region cannot have, or not on the network that is
// asked for by name or UUID. A network that is not known yet passes.
func (b *Backend) offersWayOut(ctx context.Context, region string, kind cloud.Kind, network string) error {
	p, err := b.place(ctx, region)
	if err == nil {
		err = b.needsFullRegion(ctx, p, kind.Plural().Noun())
	}
	if err != nil || network == "" {
		return err
	}
	networks, err := b.knownNetworks(ctx, p)
	isAsked := func(n wireNetwork) bool { return n.ID == cloud.CanonicalID(network) || n.Name == network }
	if used, _ := extNet(networks); !isAsked(used) && slices.ContainsFunc(networks, isAsked) {
		return cloud.Fail(cloud.Unsupported, "OVHcloud's API can use only "+used.Name+" as the external network",
			"Set external_network = %q. For %s: %s", used.Name, network, workaround).About("external_network")
	}
	return cloud.Unsent(err)
}
