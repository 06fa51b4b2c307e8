// Package trunk is holdfast_trunk.
package trunk

import (
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

type trunk = cloud.Trunk

var subPorts = field.Objects(
	field.Plain("port_id", field.Text(field.UUID), func(s *cloud.SubPort) *string { return &s.PortID }, field.Required, "The port's UUID.").RefersTo(cloud.KindPort),
	field.Plain("segmentation_id", field.Number(1, 4094), func(s *cloud.SubPort) *int64 { return &s.SegmentationID }, field.Required, "Its VLAN on the trunk."),
	field.Plain("segmentation_type", field.Text(field.OneOf("vlan")), func(s *cloud.SubPort) *string { return &s.SegmentationType }, 0, "`vlan`, the default."),
)

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[trunk]{
	Doc:    "Carries the traffic of several ports over one, each in a VLAN of its own.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[trunk]{
		field.Plain("port_id", field.Text(field.UUID), func(t *trunk) *string { return &t.PortID }, field.Required|field.Immutable|field.Filterable,
			"The UUID of the parent port, which is the one that an instance is given.").RefersTo(cloud.KindPort),
		field.Of("sub_ports", subPorts, func(t *trunk) *cloud.Opt[[]cloud.SubPort] { return &t.SubPorts }, field.Clearable,
			"Exactly the ports that it carries, in any order. If this was never configured, they are left to other tools."),
		field.CloudDefault(field.Of("admin_state_up", field.Flag, func(t *trunk) *cloud.Opt[bool] { return &t.AdminStateUp }, field.Filterable,
			"False locks the trunk against changes of its sub-ports and against deletion. Holdfast lifts the lock for its own changes."), true),
	},
	Criteria:   []kind.Criterion[trunk]{kind.ByStatus[trunk]()},
	Validate:   validate,
	Validates:  []string{"sub_ports"},
	Duplicate:  func(spec, other trunk) bool { return spec.PortID != "" && spec.PortID == other.PortID },
	NaturalKey: kind.Always[trunk],
})

func validate(t trunk) error {
	ports, vlans := map[string]bool{t.PortID: true}, map[int64]bool{}
	for _, s := range t.SubPorts.Value {
		switch {
		case ports[s.PortID]:
			return kind.Invalid("sub_ports", "Port %s is on the trunk twice. Give each VLAN a port of its own.", s.PortID)
		case vlans[s.SegmentationID]:
			return kind.Invalid("sub_ports", "Two ports have VLAN %d. Give each its own.", s.SegmentationID)
		}
		ports[s.PortID], vlans[s.SegmentationID] = true, true
	}
	return nil
}
