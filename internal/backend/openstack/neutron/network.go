package neutron

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

type wireNetwork struct {
	wireMeta
	Type              text     `json:"provider:network_type,omitzero"`
	SegmentationID    count    `json:"provider:segmentation_id,omitzero"`
	PhysicalNetwork   text     `json:"provider:physical_network,omitzero"`
	MTU               count    `json:"mtu,omitzero"`
	PortSecurity      flag     `json:"port_security_enabled,omitzero"`
	AdminStateUp      flag     `json:"admin_state_up,omitzero"`
	Shared            flag     `json:"shared,omitzero"`
	External          flag     `json:"router:external,omitzero"`
	TransparentVLAN   flag     `json:"vlan_transparent,omitzero"`
	DNSDomain         text     `json:"dns_domain,omitzero"`
	QoSPolicyID       nullable `json:"qos_policy_id,omitzero"`
	AvailabilityZones texts    `json:"availability_zone_hints,omitzero"`
	SubnetIDs         []string `json:"subnets,omitzero"`
}

type networkStore struct {
	collection[cloud.Network, wireNetwork]
}

func (api *API) networkStore() networkStore {
	return networkStore{collection[cloud.Network, wireNetwork]{
		api: api, path: "networks", singular: "network", missing: "NetworkNotFound",
		fromWire: networkFromWire, toWire: networkToWire,
	}}
}

func networkFromWire(w wireNetwork) cloud.Network {
	network := cloud.Network{
		PhysicalNetwork: w.PhysicalNetwork, MTU: w.MTU, PortSecurity: w.PortSecurity, AdminStateUp: w.AdminStateUp,
		Shared: w.Shared, External: w.External, TransparentVLAN: w.TransparentVLAN, DNSDomain: w.DNSDomain,
		QoSPolicyID: w.QoSPolicyID.text, AvailabilityZones: w.AvailabilityZones, SubnetIDs: slices.Sorted(slices.Values(w.SubnetIDs)),
	}
	if w.Type.Value == "vrack" || w.Type.Value == "vlan" {
		network.VLAN = w.SegmentationID
	}
	return network
}

func networkToWire(n cloud.Network) wireNetwork {
	w := wireNetwork{
		wireMeta: labels(n.Meta), SegmentationID: n.VLAN, PhysicalNetwork: given(n.PhysicalNetwork), MTU: n.MTU,
		PortSecurity: n.PortSecurity, AdminStateUp: n.AdminStateUp, Shared: n.Shared, External: n.External,
		TransparentVLAN: n.TransparentVLAN, DNSDomain: n.DNSDomain, QoSPolicyID: nullable{n.QoSPolicyID}, AvailabilityZones: n.AvailabilityZones,
	}
	switch {
	case n.VLAN.Set && w.PhysicalNetwork.Set:
		w.Type = cloud.Some("vlan")
	case n.VLAN.Set:
		w.Type = cloud.Some("vrack")
	case w.PhysicalNetwork.Set:
		w.Type = cloud.Some("flat")
	}
	return w
}

// Create implements [cloud.Store].
func (s networkStore) Create(ctx context.Context, spec cloud.Network) (cloud.Network, error) {
	network, err := s.collection.Create(ctx, spec)
	if cloud.Is(err, cloud.Invalid) && strings.Contains(err.Error(), "'vrack' not supported") {
		err = cloud.Evidence(err).About("vlan_id").
			Adding("By itself vlan_id is an OVHcloud vRack segment. On other clouds, also set physical_network.")
	}
	return network, err
}
