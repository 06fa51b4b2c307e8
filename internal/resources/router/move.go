package router

import (
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/refs"
)

var moves = []kind.Move[router]{
	kind.MoveFrom("openstack_networking_router_v2", fromOpenStack),
	kind.MoveFrom("ovh_cloud_project_gateway", fromOVH),
	kind.MoveFrom("ovh_cloud_gateway", fromOVHv2),
}

func fromOpenStack(s struct {
	kind.OpenStackMeta
	AdminStateUp      cloud.Opt[bool]               `json:"admin_state_up"`
	ExternalNetworkID cloud.Opt[string]             `json:"external_network_id"`
	SNAT              cloud.Opt[bool]               `json:"enable_snat"`
	ExternalIPs       cloud.Opt[[]refs.PeerFixedIP] `json:"external_fixed_ip"`
	AvailabilityZones cloud.Opt[[]string]           `json:"availability_zone_hints"`
	FlavorID          cloud.Opt[string]             `json:"flavor_id"`
},
) (router, error) {
	s.SNAT.Set = s.ExternalNetworkID.Value != ""
	return router{
		Meta: s.Meta(), AdminStateUp: s.AdminStateUp, ExternalNetworkID: s.ExternalNetworkID, SNAT: s.SNAT,
		ExternalIPs: cloud.EachOpt(s.ExternalIPs, refs.PeerFixedIP.FixedIP), AvailabilityZones: s.AvailabilityZones, FlavorID: s.FlavorID,
	}, nil
}

func fromOVH(s struct {
	kind.OVHMeta
	Model    cloud.Opt[string] `json:"model"`
	External []struct {
		NetworkID string `json:"network_id"`
	} `json:"external_information"`
},
) (router, error) {
	r := router{Meta: s.Meta(), GatewaySize: s.Model}
	for _, external := range s.External {
		r.ExternalNetworkID = cloud.Some(external.NetworkID)
	}
	return r, nil
}

func fromOVHv2(s struct {
	kind.OVHMeta
	External struct {
		Enabled bool   `json:"enabled"`
		Model   string `json:"model"`
	} `json:"external_gateway"`
},
) (router, error) {
	r := router{Meta: s.Meta()}
	if s.External.Enabled {
		r.ExternalNetworkID, r.GatewaySize = cloud.Some(cloud.OVHExternalNetwork), cloud.Some(strings.ToLower(s.External.Model))
	}
	return r, nil
}
