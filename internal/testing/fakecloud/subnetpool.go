package fakecloud

import (
	"cmp"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"go4.org/netipx"
)

type subnetPool struct {
	record
	Prefixes      []netip.Prefix `json:"prefixes"`
	IPVersion     int            `json:"ip_version"`
	DefaultLength int            `json:"default_prefixlen"`
	MinLength     int            `json:"min_prefixlen"`
	MaxLength     int            `json:"max_prefixlen"`
	Quota         *int           `json:"default_quota"`
	ScopeID       nullable       `json:"address_scope_id"`
	Shared        bool           `json:"shared"`
	Default       bool           `json:"is_default"`
}

var subnetPools = &table[subnetPool]{
	path: "subnetpools", singular: "subnetpool", missing: "SubnetPoolNotFound", counted: true, sharedAs: "subnetpool",
	mutable: "name description prefixes default_prefixlen min_prefixlen max_prefixlen default_quota address_scope_id is_default",
	fixed:   "shared", adminOnly: "shared is_default", putOmitsNulls: true,
	save: saveSubnetPool,
	act:  removePrefixes,
	remove: func(r *region, _ caller, p *subnetPool) *refusal {
		if len(r.allocated(p)) > 0 {
			return refuse(http.StatusBadRequest, "SubnetPoolDeleteError", "Unable to delete subnet pool: Subnet pool has existing allocations.")
		}
		return nil
	},
	holds: func(p *subnetPool, id string) *refusal {
		return when(string(p.ScopeID) == id, conflict("AddressScopeInUse", "There are one or more subnet pools in use on the address scope %s.", id))
	},
	lent: func(_ *region, _ caller, p *subnetPool) bool { return p.Shared },
	dress: func(_ *region, _ caller, p *subnetPool, shown attributes) { // Neutron gives these numbers as text
		shown["default_prefixlen"], shown["min_prefixlen"], shown["max_prefixlen"] = strconv.Itoa(p.DefaultLength), strconv.Itoa(p.MinLength), strconv.Itoa(p.MaxLength)
	},
}

// addressSet is the addresses that are in the prefixes, and in none of the exceptions.
func addressSet(prefixes []netip.Prefix, except ...netip.Prefix) *netipx.IPSet {
	var builder netipx.IPSetBuilder
	for _, prefix := range prefixes {
		builder.AddPrefix(prefix.Masked())
	}
	for _, prefix := range except {
		builder.RemovePrefix(prefix.Masked())
	}
	set, _ := builder.IPSet() // the prefixes have parsed
	return set
}

func saveSubnetPool(r *region, who caller, old, p *subnetPool, _ attributes) *refusal {
	switch {
	case strings.TrimSpace(p.Name) == "":
		return badRequest("Invalid input for name. Reason: '' Blank strings are not permitted.")
	case len(p.Prefixes) == 0:
		return refuse(http.StatusBadRequest, "EmptySubnetPoolPrefixList", "Empty subnet pool prefix list.")
	case old != nil && len(addressSet(old.Prefixes, p.Prefixes...).Prefixes()) > 0:
		return illegalPrefixes("Existing prefixes must be a subset of the new prefixes")
	}
	p.Prefixes, p.IPVersion = addressSet(p.Prefixes).Prefixes(), 4
	shortest := 8
	if p.Prefixes[0].Addr().Is6() {
		p.IPVersion, shortest = 6, 64
	}
	p.MinLength, p.MaxLength = cmp.Or(p.MinLength, shortest), cmp.Or(p.MaxLength, p.Prefixes[0].Addr().BitLen())
	if p.DefaultLength = cmp.Or(p.DefaultLength, p.MinLength); p.DefaultLength < p.MinLength || p.DefaultLength > p.MaxLength {
		return refuse(http.StatusBadRequest, "IllegalSubnetPoolPrefixBounds", "Illegal prefix bounds: default_prefixlen=%d, min_prefixlen=%d.", p.DefaultLength, p.MinLength)
	}
	if rowsOf[subnetPool](r).any(func(other *subnetPool) bool {
		return other.ID != p.ID && p.ScopeID != "" && other.ScopeID == p.ScopeID && addressSet(other.Prefixes).Overlaps(addressSet(p.Prefixes))
	}) {
		return conflict("AddressScopePrefixConflict", "Failed to associate address scope: subnetpools within an address scope must have unique prefixes.")
	}
	return addressScopes.refer(r, who, p.ScopeID)
}

func illegalPrefixes(why string) *refusal {
	return refuse(http.StatusBadRequest, "IllegalSubnetPoolPrefixUpdate", "Illegal update to prefixes: %s.", why)
}

func removePrefixes(c call, _ *table[subnetPool], p *subnetPool) (attributes, *refusal) {
	removed := decodeBody[struct{ Prefixes []netip.Prefix }](c.Request).Prefixes
	switch {
	case c.PathValue("action") != "remove_prefixes":
		return nil, noSuchPath()
	case addressSet(removed).Overlaps(addressSet(c.region.allocated(p))):
		return nil, illegalPrefixes("One or more the prefixes to be removed is in use by a subnet")
	}
	p.Prefixes = addressSet(p.Prefixes, removed...).Prefixes()
	return attributes{"prefixes": p.Prefixes}, nil
}

func (r *region) allocated(p *subnetPool) []netip.Prefix {
	return each(r.subnets.where(func(s *subnet) bool { return string(s.SubnetPoolID) == p.ID }), func(s *subnet) netip.Prefix { return s.CIDR })
}

// takeFromPool gives a new subnet the range that it asks for, or else a free one.
func (r *region) takeFromPool(who caller, s *subnet, given attributes) *refusal {
	p, err := subnetPools.find(r, who, string(s.SubnetPoolID))
	if err != nil {
		return err
	}
	free := addressSet(p.Prefixes, r.allocated(p)...)
	if !s.CIDR.IsValid() {
		length, _ := given["prefixlen"].(float64)
		s.CIDR, _, _ = free.RemoveFreePrefix(uint8(cmp.Or(int(length), p.DefaultLength))) //nolint:gosec // at most 128
	}
	if !s.CIDR.IsValid() || !free.ContainsPrefix(s.CIDR.Masked()) {
		return refuse(http.StatusInternalServerError, "SubnetAllocationError", "Failed to allocate subnet: Insufficient prefix space.")
	}
	return nil
}
