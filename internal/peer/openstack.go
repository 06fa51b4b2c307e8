package peer

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// openStack completes the descriptors of the OpenStack provider's networking types, whose names it takes
// without their prefix and version.
func openStack(groups ...[]Type) []Type {
	return cloud.Each(slices.Concat(groups...), func(t Type) Type {
		if t.Otherwise != nil {
			t.Otherwise.Name = t.Name
			t.Otherwise = &openStack([]Type{*t.Otherwise})[0]
		}
		t.Name, t.Service, t.RegionAttribute = "openstack_networking_"+t.Name+"_v2", cloud.ServiceNetwork, "region"
		for _, name := range []string{"project_id", "tenant_id"} {
			if _, has := Find(t.Attributes, name); has {
				t.ProjectAttribute = name
			}
		}
		if _, own := Find(t.Attributes, "id"); !own {
			t.Attributes = slices.Concat(same("id"), t.Attributes)
		}
		t.Attributes = slices.Concat(zeroIsUnset("region"), t.Attributes)
		return t
	})
}

// The rows that many of its types share.
var (
	tenant     = []Attribute{{Name: "tenant_id", Ours: "project_id", ZeroIsUnset: true}}
	named      = []Attribute{{Name: "name", Default: `""`}, {Name: "description", Default: `""`}}
	tagged     = same("tags", "all_tags")
	valueSpecs = []Attribute{{Name: "value_specs", Ours: "extra_attributes", ZeroIsUnset: true}}

	fixedIP = zeroIsUnset("subnet_id", "ip_address")
	pool    = same("start", "end")
	hop     = []Attribute{{Name: "destination_cidr", Ours: "destination"}, {Name: "next_hop"}}
)
