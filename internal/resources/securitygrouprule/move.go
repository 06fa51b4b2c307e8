package securitygrouprule

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

func fromOpenStack(s struct {
	kind.OpenStackMeta
	GroupID              string `json:"security_group_id"`
	Direction            string `json:"direction"`
	EtherType            string `json:"ethertype"`
	Protocol             string `json:"protocol"`
	PortMin              int64  `json:"port_range_min"`
	PortMax              int64  `json:"port_range_max"`
	RemotePrefix         string `json:"remote_ip_prefix"`
	RemoteGroupID        string `json:"remote_group_id"`
	RemoteAddressGroupID string `json:"remote_address_group_id"`
},
) (rule, error) {
	// The peer neither sends nor stores a 0 apart from "unset".
	return rule{
		Meta: s.Meta(), GroupID: s.GroupID, Direction: s.Direction, EtherType: s.EtherType, Protocol: s.Protocol,
		PortMin: cloud.Opt[int64]{Value: s.PortMin, Set: s.PortMin != 0}, PortMax: cloud.Opt[int64]{Value: s.PortMax, Set: s.PortMax != 0},
		RemotePrefix: s.RemotePrefix, RemoteGroupID: s.RemoteGroupID, RemoteAddressGroupID: s.RemoteAddressGroupID,
	}.SpeltOut(), nil
}
