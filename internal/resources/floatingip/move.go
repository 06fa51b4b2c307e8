package floatingip

import (
	"cmp"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

var moves = []kind.Move[floatingIP]{
	kind.MoveFrom("openstack_networking_floatingip_v2", fromOpenStack),
	kind.MoveFrom("ovh_cloud_floating_ip", fromOVH),
}

func fromOpenStack(s struct {
	kind.OpenStackMeta
	Pool      string            `json:"pool"`
	Address   cloud.Opt[string] `json:"address"`
	SubnetID  cloud.Opt[string] `json:"subnet_id"`
	PortID    cloud.Opt[string] `json:"port_id"`
	FixedIP   cloud.Opt[string] `json:"fixed_ip"`
	DNSName   cloud.Opt[string] `json:"dns_name"`
	DNSDomain cloud.Opt[string] `json:"dns_domain"`
},
) (floatingIP, error) {
	s.SubnetID.Set = s.SubnetID.Value != ""
	return floatingIP{
		Meta: s.Meta(), ExternalNetworkID: s.Pool, Address: s.Address, SubnetID: s.SubnetID,
		PortID: s.PortID, FixedIP: s.FixedIP, DNSName: s.DNSName, DNSDomain: s.DNSDomain,
	}, nil
}

// fromOVH reads a state whose id is the address.
func fromOVH(s struct {
	kind.OVHMeta
	Current struct {
		ID      string `json:"id"`
		Network struct {
			ID string `json:"id"`
		} `json:"network"`
	} `json:"current_state"`
},
) (floatingIP, error) {
	f := floatingIP{Meta: s.Meta(), Address: cloud.Some(s.ID), ExternalNetworkID: cmp.Or(s.Current.Network.ID, cloud.OVHExternalNetwork)}
	f.ID = s.Current.ID
	return f, nil
}
