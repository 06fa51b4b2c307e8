package peer

import (
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

var externalFixedIP = Attribute{Name: "external_fixed_ip", Ours: "external_fixed_ips", Members: fixedIP, ZeroIsUnset: true}

var openStackRouters = []Type{
	{Name: "router", Kind: cloud.KindRouter, adjust: adjusting(forgetIdleSNAT), Attributes: slices.Concat(
		named, tenant, tagged, valueSpecs,
		same("admin_state_up", "enable_snat", "distributed"),
		zeroIsUnset("availability_zone_hints", "flavor_id", "external_qos_policy_id", "external_subnet_ids"),
		[]Attribute{
			{Name: "external_network_id", Ours: "external_network", ZeroIsUnset: true, Result: "{}.external_network_id"},
			externalFixedIP,
			{Name: "vendor_options", Needless: "it only orders the requests of a create"},
		},
	)},
	{Name: "router_interface", Kind: cloud.KindInterface, Attributes: slices.Concat(
		same("router_id", "force_destroy"), zeroIsUnset("subnet_id", "port_id"), same("id"), []Attribute{{Name: "id", Ours: "port_id"}},
	)},
	{
		Name: "router_route", Kind: cloud.KindRoute, ImportFormat: "{router_id}-route-{destination}-{next_hop}",
		adjust: adjusting(keyAsID), Attributes: slices.Concat(same("router_id"), hop, []Attribute{
			{Name: "id", Result: `join("-", [{}.router_id, "route", {}.destination, {}.next_hop])`},
		}),
	},
	{
		Name: "router_routes", Kind: cloud.KindRoute, ImportFormat: "{router_id}",
		Split:  &Split{Argument: "routes", Key: "{destination} via {next_hop}"},
		adjust: adjusting(keyAsID), Attributes: []Attribute{
			// A reference to it is there to wait for the routes, and must work if there is none.
			{Name: "router_id", Result: "[" + Configured + ", {}][0]"},
			{Name: "routes.destination_cidr", Ours: "destination"}, {Name: "routes.next_hop", Ours: "next_hop"},
		},
	},
	{Name: "floatingip", Kind: cloud.KindFloatingIP, Attributes: slices.Concat(
		tenant, tagged, valueSpecs,
		zeroIsUnset("subnet_id", "subnet_ids", "port_id", "fixed_ip", "dns_name", "dns_domain"),
		[]Attribute{
			{Name: "description", Default: `""`},
			{Name: "pool", Ours: "external_network"},
			{Name: "address", Ours: "ip_address", ZeroIsUnset: true},
		},
	)},
	{Name: "floatingip_associate", Kind: cloud.KindAssociation, Attributes: slices.Concat(
		same("floating_ip", "port_id"), zeroIsUnset("fixed_ip"), []Attribute{{Name: "floating_ip", Ours: "ip_address"}},
	)},
}

// forgetIdleSNAT drops the false that the peer stores for a router without a gateway.
func forgetIdleSNAT(_ State, router *cloud.Router) {
	router.SNAT.Set = router.SNAT.Set && router.ExternalNetworkID.Set
}

func keyAsID(_ State, route *cloud.Route) { route.ID = route.Key() }
