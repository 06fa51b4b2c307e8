package fakecloud

import (
	"net/http"
	"net/netip"
	"slices"
)

type addressGroup struct {
	record
	Addresses []netip.Prefix `json:"addresses"`
}

var addressGroups = &table[addressGroup]{
	path: "address-groups", singular: "address_group", missing: "AddressGroupNotFound", extension: "address-group", sharedAs: "address_group",
	mutable: "name description", fixed: "addresses", absent: "tags created_at revision_number",
	save: func(_ *region, _ caller, _, g *addressGroup, _ attributes) *refusal {
		g.Addresses = each(g.Addresses, netip.Prefix.Masked)
		return nil
	},
	act: changeAddresses,
}

func changeAddresses(c call, t *table[addressGroup], g *addressGroup) (attributes, *refusal) {
	named := each(decodeBody[struct{ Addresses []netip.Prefix }](c.Request).Addresses, netip.Prefix.Masked)
	others := slices.DeleteFunc(slices.Clone(g.Addresses), func(prefix netip.Prefix) bool { return slices.Contains(named, prefix) })
	switch action, present := c.PathValue("action"), len(g.Addresses)-len(others); {
	case action == "add_addresses" && present > 0:
		return nil, refuse(http.StatusBadRequest, "AddressesAlreadyExist", "Addresses %v already exist in the address group %s.", named, g.ID)
	case action == "add_addresses":
		g.Addresses = slices.Concat(others, named)
	case action == "remove_addresses" && present < len(named):
		return nil, refuse(http.StatusNotFound, "AddressesNotFound", "Addresses %v not found in the address group %s.", named, g.ID)
	case action == "remove_addresses":
		g.Addresses = others
	default:
		return nil, noSuchPath()
	}
	return attributes{t.singular: t.show(c.region, c.who, g)}, nil
}
