package network

import (
	"cmp"
	"strconv"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

var moves = []kind.Move[network]{
	kind.MoveFrom("openstack_networking_network_v2", fromOpenStack),
	kind.MoveFrom("ovh_cloud_project_network_private", fromVRack),
	kind.MoveFrom("ovh_cloud_project_region_network", fromRegional),
	kind.MoveFrom("ovh_cloud_network_private_vrack", fromRegional),
}

func fromOpenStack(s struct {
	kind.OpenStackMeta
	AdminStateUp      cloud.Opt[bool]     `json:"admin_state_up"`
	Shared            cloud.Opt[bool]     `json:"shared"`
	External          cloud.Opt[bool]     `json:"external"`
	PortSecurity      cloud.Opt[bool]     `json:"port_security_enabled"`
	TransparentVLAN   cloud.Opt[bool]     `json:"transparent_vlan"`
	MTU               cloud.Opt[int64]    `json:"mtu"`
	DNSDomain         cloud.Opt[string]   `json:"dns_domain"`
	QoSPolicyID       cloud.Opt[string]   `json:"qos_policy_id"`
	AvailabilityZones cloud.Opt[[]string] `json:"availability_zone_hints"`
	ValueSpecs        struct {
		VLAN string `json:"provider:segmentation_id"`
	} `json:"value_specs"`
	Segments []struct {
		Type     string `json:"network_type"`
		Physical string `json:"physical_network"`
		VLAN     int64  `json:"segmentation_id"`
	} `json:"segments"`
},
) (network, error) {
	n := network{
		Meta: s.Meta(), AdminStateUp: s.AdminStateUp, Shared: s.Shared, External: s.External, PortSecurity: s.PortSecurity, MTU: s.MTU,
		TransparentVLAN: s.TransparentVLAN, DNSDomain: s.DNSDomain, QoSPolicyID: s.QoSPolicyID, AvailabilityZones: s.AvailabilityZones,
	}
	if vlan, err := strconv.ParseInt(s.ValueSpecs.VLAN, 10, 64); err == nil {
		n.VLAN = cloud.Some(vlan)
	}
	for _, segment := range s.Segments {
		if segment.Type == "vlan" || segment.Type == "vrack" {
			n.VLAN, n.PhysicalNetwork = cloud.Some(segment.VLAN), cloud.Some(segment.Physical)
		}
	}
	return n, nil
}

func fromVRack(s struct {
	kind.OVHMeta
	VLAN    int64 `json:"vlan_id"`
	Regions []struct {
		Name string `json:"region"`
		ID   string `json:"openstackid"`
	} `json:"regions_attributes"`
},
) (network, error) {
	if len(s.Regions) != 1 {
		var ids []string
		for _, region := range s.Regions {
			ids = append(ids, region.Name+"/"+cmp.Or(region.ID, s.ID))
		}
		return network{}, kind.Unmovable("it is one network per region in Holdfast", ids...)
	}
	n := network{Meta: s.Meta(), VLAN: cloud.Some(s.VLAN), OVHID: cloud.Some(s.ID)}
	n.ID, n.Region = s.Regions[0].ID, s.Regions[0].Name
	return n, nil
}

func fromRegional(s struct {
	kind.OVHMeta
	RegionName string `json:"region_name"`
	VLAN       *int64 `json:"vlan_id"`
},
) (network, error) {
	s.Region = cmp.Or(s.RegionName, s.Region)
	return network{Meta: s.Meta(), VLAN: cloud.Given(s.VLAN)}, nil
}
