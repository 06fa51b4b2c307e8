package routerinterface

import (
	"terraform-provider-holdfast/internal/engine/kind"
)

var moves = []kind.Move[attachment]{
	kind.MoveFrom("openstack_networking_router_interface_v2", fromOpenStack),
	kind.MoveFrom("ovh_cloud_project_gateway_interface", fromOVH),
}

func fromOpenStack(s struct {
	kind.OpenStackMeta
	RouterID     string `json:"router_id"`
	SubnetID     string `json:"subnet_id"`
	ForceDestroy bool   `json:"force_destroy"`
},
) (attachment, error) {
	if s.SubnetID == "" {
		return attachment{}, kind.Unmovable("its port has several subnets, and Holdfast has an interface for each", s.Region+"/"+s.RouterID+"/<subnet>")
	}
	return attachment{Meta: s.Meta(), RouterID: s.RouterID, SubnetID: s.SubnetID, PortID: s.ID, ForceDestroy: s.ForceDestroy}, nil
}

// fromOVH reads a state whose id is the gateway's.
func fromOVH(s struct {
	kind.OVHMeta
	PortID   string `json:"interface_id"`
	SubnetID string `json:"subnet_id"`
	Address  string `json:"ip"`
},
) (attachment, error) {
	i := attachment{Meta: s.Meta(), RouterID: s.ID, SubnetID: s.SubnetID, PortID: s.PortID, Address: s.Address}
	i.ID = s.PortID
	return i, nil
}
