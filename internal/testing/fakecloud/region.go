package fakecloud

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// region is one Neutron database.
type region struct {
	name        string
	options     Options
	collections []collection
	// without are the extensions that it lacks, and unknownAttributes their attributes.
	without, unknownAttributes []string
	// rows are by the name of their type. Those that many tables read have a field as well.
	rows        map[string]anyRows
	networks    rows[network]
	subnets     rows[subnet]
	ports       rows[port]
	routers     rows[router]
	floatingIPs rows[floatingIP]
	shares      rows[share]
	groups      rows[group]
	rules       rows[rule]
	// policies are the IDs of the QoS policies behind OVHcloud's gateway sizes, by name.
	policies map[string]string
}

func newRegion(name string, options Options) *region {
	r := &region{name: name, options: options, collections: collections, rows: map[string]anyRows{}, policies: map[string]string{}}
	r.setWithout(options.Without)
	for _, c := range collections {
		c.open(r)
	}
	r.networks, r.subnets, r.ports, r.routers = rowsOf[network](r), rowsOf[subnet](r), rowsOf[port](r), rowsOf[router](r)
	r.floatingIPs, r.shares, r.groups, r.rules = rowsOf[floatingIP](r), rowsOf[share](r), rowsOf[group](r), rowsOf[rule](r)
	if options.OVH {
		r.addGatewayPolicies()
	}
	return r
}

// record is the common part of the row with that ID in any table, or nil.
func (r *region) record(id string) *record {
	for _, c := range r.collections {
		if found := c.record(r, id); found != nil {
			return found
		}
	}
	return nil
}

// revise raises the revision number of an object, if it exists.
func (r *region) revise(id string) {
	if row := r.record(id); row != nil {
		row.Revision++
	}
}

type rows[V any] map[string]*V

// anyRows are the rows of some table.
type anyRows interface{ restore(saved []byte) error }

func (t *table[V]) open(r *region) { r.rows[reflect.TypeFor[V]().Name()] = rows[V]{} }

func rowsOf[V any](r *region) rows[V] {
	typed, _ := r.rows[reflect.TypeFor[V]().Name()].(rows[V])
	return typed
}

func (r rows[V]) restore(saved []byte) error {
	clear(r)
	return json.Unmarshal(saved, &r)
}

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

func (r rows[V]) any(match func(*V) bool) bool { return len(r.where(match)) > 0 }

func (r rows[V]) drop(match func(*V) bool) {
	maps.DeleteFunc(r, func(_ string, row *V) bool { return match(row) })
}
