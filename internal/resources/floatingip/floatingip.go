// Package floatingip is holdfast_floating_ip.
package floatingip

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

type floatingIP = cloud.FloatingIP

func externalNetwork(f *floatingIP) *string { return &f.ExternalNetworkID }

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[floatingIP]{
	Doc:        "An address on an external network. It has no name, so the provider's `name_prefix` goes in front of its description.",
	Label:      kind.Described,
	Lookup:     true,
	References: []kind.Reference{refs.External},
	Fields: field.Table[floatingIP]{
		field.Plain(refs.External.Attribute, field.Text(refs.ExternalSyntax), externalNetwork, field.Immutable|field.Filterable,
			"The external network's name or UUID. It may be left out where there is only one.").RefersTo(cloud.KindNetwork),
		field.Plain(refs.External.Resolved, field.Text(field.UUID), externalNetwork, field.Computed|field.Immutable, "The external network's UUID."),
		field.Of("ip_address", field.Text(field.Address), func(f *floatingIP) *cloud.Opt[string] { return &f.Address }, field.Immutable|field.Filterable|field.NotGenerated,
			"The address. Most clouds let only admins choose it."),
		field.Of("subnet_id", field.Text(field.OrNone(field.UUID)), func(f *floatingIP) *cloud.Opt[string] { return &f.SubnetID }, field.Immutable|field.Hidden,
			"The UUID of the external subnet to take the address from. Neutron does not show it afterwards."),
		field.Of("subnet_ids", field.Choices(field.UUID), func(f *floatingIP) *cloud.Opt[[]string] { return &f.SubnetChoices }, field.Added|field.Local,
			"The external subnets to try at creation, in order, until one has an address free."),
		field.Of("port_id", field.Text(field.OrNone(field.UUID)), func(f *floatingIP) *cloud.Opt[string] { return &f.PortID }, field.Clearable|field.Filterable,
			"The UUID of the port to bind it to, or `\"\"` for none. If it was never configured, the binding is left alone.").RefersTo(cloud.KindPort),
		field.Of("fixed_ip", field.Text(field.Address), func(f *floatingIP) *cloud.Opt[string] { return &f.FixedIP }, field.Filterable|field.NotGenerated,
			refs.FixedIPDoc).DependsOn("port_id"),
		field.Of("dns_name", field.DNSName, func(f *floatingIP) *cloud.Opt[string] { return &f.DNSName }, field.Immutable, "Its host name in the cloud's DNS."),
		field.Of("dns_domain", field.DNSName, func(f *floatingIP) *cloud.Opt[string] { return &f.DNSDomain }, field.Immutable,
			"Its domain in the cloud's DNS, ending in a dot."),
		refs.ExtraField[floatingIP](),
	},
	Criteria: []kind.Criterion[floatingIP]{kind.ByStatus[floatingIP]()},
	Imports: []kind.ImportFormat[floatingIP]{{
		Pattern: "address", Parts: []importid.Part{importid.Address},
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]floatingIP, error) {
			return refs.FloatingIPs(ctx, scope.Region, parts[0])
		},
	}},
	Validate: func(f floatingIP) error {
		if f.FixedIP.Set && f.PortID.Value == "" {
			return kind.Invalid("fixed_ip", "It chooses among a port's addresses, so it needs port_id.")
		}
		if f.SubnetID.Value != "" && len(f.SubnetChoices.Value) > 0 {
			return kind.Invalid("subnet_ids", "subnet_id chooses the subnet too. Set only one of the two.")
		}
		return nil
	},
	Validates: []string{"port_id"},
	Duplicate: func(spec, other floatingIP) bool {
		if spec.Address.Set {
			return spec.Address == other.Address
		}
		return spec.PortID.Value != "" && spec.PortID == other.PortID && spec.FixedIP.Or(other.FixedIP.Value) == other.FixedIP.Value
	},
	NaturalKey:   func(spec floatingIP) bool { return spec.Address.Set || spec.PortID.Value != "" },
	CompleteSpec: chooseNetwork,
	Blockers: func(ctx context.Context, region *view.Region, ip floatingIP) ([]string, error) {
		return kind.Blocking(ctx, region, cloud.Query{Parent: ip.ID}, func(f cloud.PortForwarding) (string, bool) {
			return cloud.Label(f) + ", " + f.Summary(), f.FloatingIPID == ip.ID
		})
	},
	Relations: kind.Relations[floatingIP]{Nature: kind.Nature{Shape: [2]string{"([", "])"}}},
})

func chooseNetwork(ctx context.Context, region *view.Region, spec *floatingIP) error {
	if spec.ExternalNetworkID != "" {
		return nil
	}
	networks, err := region.ExternalNetworks(ctx, false)
	if name := region.Session.Backend.Traits().DefaultExternalNetwork; name != "" {
		if usual := cloud.Where(networks, func(network cloud.Network) bool { return network.Name.Value == name }); len(usual) == 1 {
			networks = usual
		}
	}
	switch {
	case err != nil:
		return err
	case len(networks) == 0:
		return cloud.Fail(cloud.Invalid, "the region has no external network", "Floating IPs cannot be had in %s. Choose another region.", region.Name)
	case len(networks) > 1:
		return cloud.Fail(cloud.Invalid, "the region has several external networks",
			"Set external_network to one of:%s", cloud.Candidates(networks)).About(refs.External.Attribute)
	}
	spec.ExternalNetworkID = networks[0].ID
	return nil
}
