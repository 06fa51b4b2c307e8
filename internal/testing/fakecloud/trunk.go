package fakecloud

import (
	"cmp"
	"net/http"
	"slices"
)

type trunk struct {
	record
	PortID       string    `json:"port_id"`
	AdminStateUp bool      `json:"admin_state_up"`
	Status       string    `json:"status"`
	SubPorts     []subPort `json:"sub_ports"`
}

type subPort struct {
	PortID string `json:"port_id"`
	Type   string `json:"segmentation_type"`
	VLAN   int    `json:"segmentation_id"`
}

func (t *trunk) carries(portID string) bool {
	return slices.ContainsFunc(t.SubPorts, func(s subPort) bool { return s.PortID == portID })
}

func (t *trunk) disabled() *refusal {
	return when(!t.AdminStateUp, conflict("TrunkDisabled", "Trunk %s is currently disabled.", t.ID))
}

var trunks = &table[trunk]{
	path: "trunks", singular: "trunk", missing: "TrunkNotFound", extension: "trunk", counted: true,
	mutable: "name description admin_state_up", fixed: "port_id sub_ports",
	defaults: trunk{AdminStateUp: true, Status: "DOWN", SubPorts: []subPort{}},
	save: func(r *region, who caller, old, t *trunk, _ attributes) *refusal {
		if old != nil {
			return nil
		}
		if rowsOf[trunk](r).any(func(other *trunk) bool { return other.PortID == t.PortID }) {
			return conflict("ParentPortInUse", "Port %s is currently in use and is not eligible for use as a parent port.", t.PortID)
		}
		added := t.SubPorts
		t.SubPorts = []subPort{}
		return cmp.Or(r.freeForTrunk(who, t.PortID), r.addSubPorts(who, t, added))
	},
	act:    changeSubPorts,
	remove: func(_ *region, _ caller, t *trunk) *refusal { return t.disabled() },
	holds: func(t *trunk, id string) *refusal {
		return cmp.Or(when(t.PortID == id, conflict("PortInUseAsTrunkParent", "Port %s is currently a parent port for trunk %s.", id, t.ID)),
			when(t.carries(id), conflict("PortInUseAsSubPort", "Port %s is currently a subport for trunk %s.", id, t.ID)))
	},
}

func (r *region) freeForTrunk(who caller, portID string) *refusal {
	inUse := rowsOf[trunk](r).any(func(other *trunk) bool { return other.PortID == portID || other.carries(portID) })
	return cmp.Or(ports.refer(r, who, nullable(portID)), when(inUse, conflict("TrunkPortInUse", "Port %s is in use by another trunk.", portID)))
}

func (r *region) addSubPorts(who caller, t *trunk, added []subPort) *refusal {
	all := slices.Clone(t.SubPorts)
	for _, s := range added {
		if err := r.freeForTrunk(who, s.PortID); err != nil {
			return err
		}
		if s.Type != "vlan" || s.VLAN == 0 {
			return invalid("Invalid subport details '%v': missing segmentation information", s)
		}
		if slices.ContainsFunc(all, func(other subPort) bool { return other.VLAN == s.VLAN }) {
			return conflict("DuplicateSubPort", "segmentation_type vlan and segmentation_id %d already in use on trunk %s.", s.VLAN, t.ID)
		}
		all = append(all, s)
	}
	t.SubPorts = all
	return nil
}

func (t *trunk) removeSubPorts(removed []subPort) *refusal {
	left := *t
	for _, s := range removed {
		if !left.carries(s.PortID) {
			return refuse(http.StatusNotFound, "SubPortNotFound", "SubPort %s on trunk %s could not be found.", s.PortID, t.ID)
		}
		left.SubPorts = slices.DeleteFunc(slices.Clone(left.SubPorts), func(other subPort) bool { return other.PortID == s.PortID })
	}
	t.SubPorts = left.SubPorts
	return nil
}

// changeSubPorts answers with the bare trunk, as Neutron does.
func changeSubPorts(c call, all *table[trunk], t *trunk) (attributes, *refusal) {
	named, err := decodeBody[trunk](c.Request).SubPorts, t.disabled()
	switch action := c.PathValue("action"); {
	case err != nil:
	case action == "add_subports":
		err = c.region.addSubPorts(c.who, t, named)
	case action == "remove_subports":
		err = t.removeSubPorts(named)
	default:
		err = noSuchPath()
	}
	if err != nil {
		return nil, err
	}
	t.Revision++
	return all.show(c.region, c.who, t), nil
}
