package fakecloud

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// region is one Neutron database.
type region struct {
	name        string
	options     Options
	networks    rows[network]
	subnets     rows[subnet]
	ports       rows[port]
	routers     rows[router]
	floatingIPs rows[floatingIP]
	shares      rows[share]
	groups      rows[group]
	rules       rows[rule]
	// policies are the QoS policies, by name.
	policies map[string]string
}

func newRegion(name string, options Options) *region {
	return &region{
		name: name, options: options, networks: rows[network]{}, subnets: rows[subnet]{}, ports: rows[port]{}, routers: rows[router]{},
		floatingIPs: rows[floatingIP]{}, shares: rows[share]{}, groups: rows[group]{}, rules: rows[rule]{},
		policies: map[string]string{"small_router": uuid.NewString(), "medium_router": uuid.NewString(), "large_router": uuid.NewString()},
	}
}

type rows[V any] map[string]*V

// where lists in the order of the IDs, as Neutron does.
func (r rows[V]) where(match func(*V) bool) []*V {
	var found []*V
	for _, row := range r {
		if match(row) {
			found = append(found, row)
		}
	}
	slices.SortFunc(found, func(a, b *V) int { return strings.Compare(baseOf(a).ID, baseOf(b).ID) })
	return found
}

func (r rows[V]) drop(match func(*V) bool) {
	maps.DeleteFunc(r, func(_ string, row *V) bool { return match(row) })
}
