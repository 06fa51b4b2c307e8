// Package networksegment is holdfast_network_segment.
package networksegment

import (
	"context"
	"math"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

type segment = cloud.Segment

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[segment]{
	Doc: "A further layer 2 segment of a network, which subnets name by `segment_id`. Most clouds let only admins make or see one. " +
		"Neutron cannot tag it, so `default_tags` do not apply.",
	Label:  kind.Named,
	Lookup: true,
	Fields: field.Table[segment]{
		field.Plain("network_id", field.Text(field.UUID), func(s *segment) *string { return &s.NetworkID }, field.Required|field.Immutable|field.Filterable,
			"The network's UUID.").RefersTo(cloud.KindNetwork),
		field.Plain("network_type", field.Text(field.Word), func(s *segment) *string { return &s.NetworkType }, field.Required|field.Immutable|field.Filterable,
			"Its type, such as `vlan`, `flat`, `vxlan` or `geneve`."),
		field.Of("physical_network", field.Text(field.OrNone(field.Word)), func(s *segment) *cloud.Opt[string] { return &s.PhysicalNetwork }, field.Immutable|field.Filterable,
			"The physical network that it runs on, for `vlan` and `flat`."),
		field.Of("segmentation_id", field.Number(0, math.MaxUint32), func(s *segment) *cloud.Opt[int64] { return &s.SegmentationID }, field.Immutable|field.Filterable,
			"Its VLAN or tunnel ID. By default the cloud chooses one."),
	},
	Duplicate: func(spec, other segment) bool {
		numbered := spec.SegmentationID.Value != 0 && spec.SegmentationID == other.SegmentationID && spec.NetworkType == other.NetworkType
		return spec.NetworkID == other.NetworkID && (kind.SameName(spec, other) || numbered)
	},
	Blockers: func(ctx context.Context, region *view.Region, s segment) ([]string, error) {
		return kind.Blocking(ctx, region, cloud.Query{Parent: s.NetworkID}, func(subnet cloud.Subnet) (string, bool) {
			return cloud.Label(subnet) + ", " + subnet.CIDR.Value, subnet.SegmentID.Value == s.ID
		})
	},
	CloudOwned: func(s segment) bool { return s.Implicit },
	Relations:  kind.Relations[segment]{Nature: kind.Nature{Role: kind.Contained}},
}).Lacking(kind.Tags, kind.AllTags)
