// Package catalog lists the kinds, and shows each without its Go type to code that works across all of them.
package catalog

import (
	"slices"

	"terraform-provider-holdfast/internal/association"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/floatingip"
	"terraform-provider-holdfast/internal/network"
	"terraform-provider-holdfast/internal/port"
	"terraform-provider-holdfast/internal/route"
	"terraform-provider-holdfast/internal/router"
	"terraform-provider-holdfast/internal/routerinterface"
	"terraform-provider-holdfast/internal/securitygroup"
	"terraform-provider-holdfast/internal/securityrule"
	"terraform-provider-holdfast/internal/share"
	"terraform-provider-holdfast/internal/subnet"
)

// Kinds has each kind after all that it can depend on.
var Kinds = []Entry{
	register(network.Kind),
	register(share.Kind),
	register(subnet.Kind),
	register(securitygroup.Kind),
	register(securityrule.Kind),
	register(router.Kind),
	register(port.Kind),
	register(routerinterface.Kind),
	register(route.Kind),
	register(floatingip.Kind),
	register(association.Kind),
}

// Of is a kind's entry.
func Of(kind cloud.Kind) Entry {
	return Kinds[slices.IndexFunc(Kinds, func(entry Entry) bool { return entry.Kind() == kind })]
}

// ForType is the entry for a resource type: Holdfast's own, or a peer's that moves to it.
func ForType(typeName string) (Entry, bool) {
	i := slices.IndexFunc(Kinds, func(entry Entry) bool {
		return entry.TypeName() == typeName || slices.Contains(entry.MovesFrom(), typeName)
	})
	if i < 0 {
		return nil, false
	}
	return Kinds[i], true
}
