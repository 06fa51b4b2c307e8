// Package resources lists the kinds, and shows each without its Go type to code that works across all of them.
package resources

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/resources/addressgroup"
	"terraform-provider-holdfast/internal/resources/addressscope"
	"terraform-provider-holdfast/internal/resources/floatingip"
	"terraform-provider-holdfast/internal/resources/floatingipassociation"
	"terraform-provider-holdfast/internal/resources/network"
	"terraform-provider-holdfast/internal/resources/networksegment"
	"terraform-provider-holdfast/internal/resources/networkshare"
	"terraform-provider-holdfast/internal/resources/port"
	"terraform-provider-holdfast/internal/resources/portforwarding"
	"terraform-provider-holdfast/internal/resources/portsecuritygroups"
	"terraform-provider-holdfast/internal/resources/qospolicy"
	"terraform-provider-holdfast/internal/resources/qosrule"
	"terraform-provider-holdfast/internal/resources/router"
	"terraform-provider-holdfast/internal/resources/routerinterface"
	"terraform-provider-holdfast/internal/resources/routerroute"
	"terraform-provider-holdfast/internal/resources/securitygroup"
	"terraform-provider-holdfast/internal/resources/securitygrouprule"
	"terraform-provider-holdfast/internal/resources/share"
	"terraform-provider-holdfast/internal/resources/subnet"
	"terraform-provider-holdfast/internal/resources/subnetpool"
	"terraform-provider-holdfast/internal/resources/trunk"
)

// Kinds has each kind after all that it can depend on.
var Kinds = []Entry{
	register(qospolicy.Kind),
	register(qosrule.BandwidthLimit),
	register(qosrule.DSCPMarking),
	register(qosrule.MinimumBandwidth),
	register(addressscope.Kind),
	register(subnetpool.Kind),
	register(addressgroup.Kind),
	register(network.Kind),
	register(networksegment.Kind),
	register(networkshare.Kind),
	register(subnet.Kind),
	register(securitygroup.Kind),
	register(securitygrouprule.Kind),
	register(share.Kind),
	register(router.Kind),
	register(port.Kind),
	register(portsecuritygroups.Kind),
	register(trunk.Kind),
	register(routerinterface.Kind),
	register(routerroute.Kind),
	register(floatingip.Kind),
	register(floatingipassociation.Kind),
	register(portforwarding.Kind),
}

// Of is a kind's entry.
func Of(kind cloud.Kind) Entry {
	return Kinds[slices.IndexFunc(Kinds, func(entry Entry) bool { return entry.Kind() == kind })]
}

// ForType is the entry for one of Holdfast's resource types.
func ForType(typeName string) (Entry, bool) {
	i := slices.IndexFunc(Kinds, func(entry Entry) bool { return entry.TypeName() == typeName })
	if i < 0 {
		return nil, false
	}
	return Kinds[i], true
}
