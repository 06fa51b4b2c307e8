// Package floatingipassociation is holdfast_floating_ip_association.
package floatingipassociation

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type association = cloud.Association

var floatingIP = kind.Reference{Attribute: "floating_ip", Resolved: kind.ID, Target: kind.Target{
	Find: func(ctx context.Context, region *view.Region, address string) ([]string, error) {
		ips, err := refs.FloatingIPs(ctx, region, address)
		return kind.IDs(ips), err
	},
	Alias: func(ctx context.Context, region *view.Region, id string) (string, error) {
		bound, err := view.Of[association](region).GetCached(ctx, cloud.Stub[association](region.Name, id))
		return bound.Address, err
	},
	AliasOf: cloud.CanonicalAddress,
}}

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[association]{
	Doc: "Binds a floating IP to a port, for an address that outlives its servers. " +
		"Destroying it unbinds the address and keeps it. It does not take an address that another port holds.",
	References: []kind.Reference{floatingIP},
	Fields: field.Table[association]{
		field.Plain(floatingIP.Attribute, field.Text(field.Either(field.Address, field.UUID)), func(a *association) *string { return &a.ID },
			field.Required|field.Immutable, "The floating IP: its address or its UUID.").RefersTo(cloud.KindFloatingIP),
		kind.IDField[association]("The floating IP's UUID."),
		field.Plain("ip_address", field.Text(field.Address), func(a *association) *string { return &a.Address }, field.Computed|field.Immutable|field.Filterable,
			"The floating IP's address."),
		field.Of("port_id", field.Text(field.UUID), func(a *association) *cloud.Opt[string] { return &a.PortID }, field.Required|field.Filterable,
			"The port's UUID.").RefersTo(cloud.KindPort),
		field.Of("fixed_ip", field.Text(field.Address), func(a *association) *cloud.Opt[string] { return &a.FixedIP }, field.NotGenerated,
			refs.FixedIPDoc).DependsOn("port_id"),
	},
	Imports: []kind.ImportFormat[association]{kind.ByUUID[association](), {
		Pattern: "address", Parts: []importid.Part{importid.Address},
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]association, error) {
			return view.Of[association](scope.Region).Find(ctx, cloud.Query{Address: parts[0]}, func(a association) bool { return a.Address == parts[0] })
		},
	}},
	KnownAliases: func(a association) map[string]string { return map[string]string{a.ID: a.Address} },
	Duplicate:    func(spec, other association) bool { return spec.ID == other.ID && spec.PortID == other.PortID },
	Holder:       func(a association) string { return a.PortID.Value },
	NaturalKey:   kind.Always[association],
	Relations:    kind.Relations[association]{Nature: kind.Nature{Role: kind.Restatement}},
})
