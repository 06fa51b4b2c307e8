// Package refs holds the ways in which one kind points to another, for the kinds that share them.
package refs

import (
	"context"
	"fmt"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// Network is the reference behind [NetworkFields]. Neutron never shows a pn-... ID, so its alias is the VLAN.
var Network = kind.Reference{Attribute: "network_id", Resolved: "network_uuid", Target: kind.Target{
	Find: func(ctx context.Context, region *view.Region, id string) ([]string, error) {
		networks, err := VRack(ctx, region, id)
		return kind.IDs(networks), err
	},
	Alias: func(ctx context.Context, region *view.Region, id string) (string, error) {
		network, err := view.Of[cloud.Network](region).GetCached(ctx, cloud.Stub[cloud.Network](region.Name, id))
		if err != nil || !network.VLAN.Set {
			return "", err
		}
		return vlanAlias(network.VLAN.Value), nil
	},
	AliasOf: func(id string) string {
		vlan, _ := cloud.VRackVLAN(id)
		return vlanAlias(vlan)
	},
}}

func vlanAlias(vlan int64) string { return fmt.Sprintf("vlan %d", vlan) }

// NetworkFields declare the network that an object is on.
func NetworkFields[T any](at func(*T) *string) field.Table[T] {
	return field.Table[T]{
		field.Plain(Network.Attribute, field.Text(field.Either(field.UUID, field.VRackID)), at, field.Required|field.Immutable|field.Filterable,
			"The network: its UUID, or OVHcloud's `pn-...` ID. Switching between the two changes nothing.").RefersTo(cloud.KindNetwork),
		field.Plain(Network.Resolved, field.Text(field.UUID), at, field.Computed|field.Immutable, "The network's UUID."),
	}
}

// VRack finds a region's part of a vRack network.
func VRack(ctx context.Context, region *view.Region, id string) ([]cloud.Network, error) {
	vlan, _ := cloud.VRackVLAN(id)
	return view.Of[cloud.Network](region).Find(ctx, cloud.Query{}, func(network cloud.Network) bool {
		return network.VLAN == cloud.Some(vlan) && !network.External.Value && network.OVHID.Or(cloud.CanonicalID(id)) == cloud.CanonicalID(id)
	})
}

// Networks are those that a part of an import ID can mean: a UUID, a pn-... ID or a name.
func Networks(ctx context.Context, scope kind.Scope, text string) ([]cloud.Network, error) {
	if _, ok := cloud.VRackVLAN(text); ok {
		return VRack(ctx, scope.Region, text)
	}
	return kind.Identified[cloud.Network](ctx, scope, text)
}

// OnNetwork are the objects that match on the network that text means.
func OnNetwork[T cloud.Object](ctx context.Context, scope kind.Scope, text string, match func(T) bool) ([]T, error) {
	networks, err := Networks(ctx, scope, text)
	if err != nil {
		return nil, err
	}
	return kind.Children(ctx, scope.Region, networks, match)
}

// External is the reference to an external network, by name or UUID.
var External = kind.Reference{Attribute: "external_network", Resolved: "external_network_id", Target: kind.Target{
	Renamable: true,
	Find: func(ctx context.Context, region *view.Region, name string) ([]string, error) {
		networks, err := externals(ctx, region, func(network cloud.Network) bool { return network.Name.Value == name })
		return kind.IDs(networks), err
	},
	Alias: func(ctx context.Context, region *view.Region, id string) (string, error) {
		networks, err := externals(ctx, region, func(network cloud.Network) bool { return network.ID == id })
		if len(networks) == 0 {
			return "", err
		}
		return networks[0].Name.Value, nil
	},
	AliasOf: func(name string) string { return name },
}}

// ExternalSyntax is what the reference to an external network may hold.
var ExternalSyntax = field.Either(field.UUID, field.Word)

// externals looks again before it gives up, as this apply may have made the network.
func externals(ctx context.Context, region *view.Region, match func(cloud.Network) bool) ([]cloud.Network, error) {
	networks, err := region.ExternalNetworks(ctx, false)
	if err == nil && len(cloud.Where(networks, match)) == 0 {
		networks, err = region.ExternalNetworks(ctx, true)
	}
	return cloud.Where(networks, match), err
}
