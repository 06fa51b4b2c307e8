package port

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/refs"
)

var moves = []kind.Move[port]{kind.MoveFrom("openstack_networking_port_v2", fromOpenStack)}

type peerPair struct {
	Address string `json:"ip_address"`
	MAC     string `json:"mac_address"`
}

type peerOption struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	IPVersion int64  `json:"ip_version"`
}

func fromOpenStack(s struct {
	kind.OpenStackMeta
	NetworkID    string                  `json:"network_id"`
	MAC          cloud.Opt[string]       `json:"mac_address"`
	Asked        []refs.PeerFixedIP      `json:"fixed_ip"`
	Addresses    []string                `json:"all_fixed_ips"`
	Groups       cloud.Opt[[]string]     `json:"all_security_group_ids"`
	Pairs        cloud.Opt[[]peerPair]   `json:"allowed_address_pairs"`
	Options      cloud.Opt[[]peerOption] `json:"extra_dhcp_option"`
	PortSecurity cloud.Opt[bool]         `json:"port_security_enabled"`
	AdminStateUp cloud.Opt[bool]         `json:"admin_state_up"`
	DeviceID     cloud.Opt[string]       `json:"device_id"`
	DeviceOwner  cloud.Opt[string]       `json:"device_owner"`
	DNSName      cloud.Opt[string]       `json:"dns_name"`
	QoSPolicyID  cloud.Opt[string]       `json:"qos_policy_id"`
	Binding      []struct {
		VNICType cloud.Opt[string] `json:"vnic_type"`
	} `json:"binding"`
},
) (port, error) {
	p := port{
		Meta: s.Meta(), NetworkID: s.NetworkID, MAC: s.MAC, SecurityGroupIDs: s.Groups, PortSecurity: s.PortSecurity, AdminStateUp: s.AdminStateUp,
		DeviceID: s.DeviceID, DeviceOwner: s.DeviceOwner, DNSName: s.DNSName, QoSPolicyID: s.QoSPolicyID,
		AddressPairs: cloud.EachOpt(s.Pairs, func(pair peerPair) cloud.AddressPair { return cloud.AddressPair(pair) }),
		DHCPOptions:  cloud.EachOpt(s.Options, func(option peerOption) cloud.DHCPOption { return cloud.DHCPOption(option) }),
		FixedIPs:     cloud.Some(cloud.Each(s.Asked, refs.PeerFixedIP.FixedIP)),
	}
	// The peer stores the addresses apart from their subnets. They pair up for sure only if there is one.
	if len(s.Asked) == 0 {
		p.FixedIPs.Value = cloud.Each(s.Addresses, func(address string) cloud.FixedIP { return cloud.FixedIP{Address: address} })
	} else if len(s.Asked) == 1 && len(s.Addresses) == 1 {
		p.FixedIPs.Value[0].Address = s.Addresses[0]
	}
	for _, binding := range s.Binding {
		p.VNICType = binding.VNICType
	}
	return p, nil
}
