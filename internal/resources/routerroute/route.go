// Package routerroute is holdfast_router_route.
package routerroute

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/refs"
)

type route = cloud.Route

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[route]{
	Doc: "One static route of a router. The router's other routes are left alone.",
	Fields: append(field.Table[route]{
		field.Plain(kind.ID, field.Text(field.Word), func(r *route) *string { return &r.ID }, field.Computed|field.Immutable,
			"`router/destination/next_hop`, since a route has no UUID."),
		field.Plain("router_id", field.Text(field.UUID), func(r *route) *string { return &r.RouterID }, field.Required|field.Immutable|field.Filterable,
			"The router's UUID.").RefersTo(cloud.KindRouter),
	}, refs.HopFields(func(r *route) *cloud.Hop { return &r.Hop }, field.Immutable|field.Filterable)...),
	Imports: []kind.ImportFormat[route]{{
		Pattern: "router/destination/next_hop", Parts: []importid.Part{importid.Text, importid.CIDR, importid.Address}, Find: find,
	}},
	Validate: func(r route) error {
		if cloud.IPVersion(r.Destination) != cloud.IPVersion(r.NextHop) {
			return kind.Invalid("next_hop", "%s and %s are not of the same IP version. Use a next hop of the destination's version.", r.Destination, r.NextHop)
		}
		return nil
	},
	Validates:  []string{"destination", "next_hop"},
	Duplicate:  func(spec, other route) bool { return spec.Key() == other.Key() },
	NaturalKey: kind.Always[route],
	Relations:  kind.Relations[route]{Nature: kind.Nature{Role: kind.Attachment}, Needs: subnetOfNextHop},
})

// subnetOfNextHop cannot be detached from the router while the route is there.
func subnetOfNextHop(r route, around kind.Surroundings) []cloud.Ref {
	for _, sibling := range around.Below(r.Parent()) {
		attached, _ := sibling.(cloud.Interface)
		object, _ := around.Find(cloud.Ref{Kind: cloud.KindSubnet, ID: attached.SubnetID})
		if subnet, found := object.(cloud.Subnet); found && cloud.Prefix(subnet.CIDR.Value).Contains(cloud.Address(r.NextHop)) {
			return []cloud.Ref{cloud.RefOf(subnet)}
		}
	}
	return nil
}

func find(ctx context.Context, scope kind.Scope, parts []string) ([]route, error) {
	routers, err := kind.Identified[cloud.Router](ctx, scope, parts[0])
	if err != nil {
		return nil, err
	}
	return kind.Children(ctx, scope.Region, routers, func(r route) bool {
		return cloud.CanonicalCIDR(r.Destination) == parts[1] && cloud.CanonicalAddress(r.NextHop) == parts[2]
	})
}
