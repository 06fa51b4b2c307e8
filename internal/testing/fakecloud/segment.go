package fakecloud

import "cmp"

type segment struct {
	record
	NetworkID       string   `json:"network_id"`
	Type            string   `json:"network_type"`
	PhysicalNetwork nullable `json:"physical_network"`
	Number          int      `json:"segmentation_id"`
	// Implicit is set on the one that came with its network.
	Implicit bool `json:"implicit"`
}

var segments = &table[segment]{
	path: "segments", singular: "segment", missing: "SegmentNotFound", extension: "segment", firstRevision: 1, adminsWrite: true, adminsRead: true, policyHides: true,
	mutable: "name description", fixed: "network_id network_type physical_network segmentation_id", absent: "tags project_id tenant_id implicit",
	parent: func(s *segment) string { return s.NetworkID },
	save: func(r *region, who caller, _, s *segment, _ attributes) *refusal {
		taken := func(other *segment) bool { return other.ID != s.ID && other.Type == s.Type && other.Number == s.Number }
		if s.Number == 0 {
			for s.Number = 2000; rowsOf[segment](r).any(taken); s.Number++ {
				continue
			}
		}
		return cmp.Or(networks.refer(r, who, nullable(s.NetworkID)), when(rowsOf[segment](r).any(taken),
			conflict("TunnelIdInUse", "Unable to create the network. The tunnel ID %d is in use.", s.Number)))
	},
	remove: func(r *region, _ caller, s *segment) *refusal {
		return when(r.subnets.any(func(x *subnet) bool { return string(x.SegmentID) == s.ID }),
			conflict("SegmentInUse", "Segment '%s' cannot be deleted: The segment is still associated with subnet(s).", s.ID))
	},
	dress: func(_ *region, _ caller, s *segment, shown attributes) {
		if shown["name"] = nullable(s.Name); s.Implicit {
			shown["description"] = nullable(s.Description)
		}
	},
}

func (r *region) addImplicitSegment(n *network) {
	s := &segment{record: newRecord(n.ProjectID), NetworkID: n.ID, Type: n.Type, PhysicalNetwork: n.PhysicalNetwork, Number: n.Segment, Implicit: true}
	rowsOf[segment](r)[s.ID] = s
}
