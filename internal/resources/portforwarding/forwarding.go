// Package portforwarding is holdfast_port_forwarding.
package portforwarding

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/refs"
)

type forwarding = cloud.PortForwarding

var portNumber = field.Number(cloud.FirstPort, cloud.LastPort)

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[forwarding]{
	Doc: "Sends what reaches one port number of a floating IP to an address on a port. The floating IP must not be bound to a port itself.",
	Fields: field.Table[forwarding]{
		field.Plain("floating_ip_id", field.Text(field.UUID), func(f *forwarding) *string { return &f.FloatingIPID }, field.Required|field.Immutable|field.Filterable,
			"The floating IP's UUID.").RefersTo(cloud.KindFloatingIP),
		field.Of("protocol", field.Text(field.OneOf("tcp", "udp", "sctp", "dccp", "icmp", "ipv6-icmp")), func(f *forwarding) *cloud.Opt[string] { return &f.Protocol },
			field.Required|field.Filterable, "The protocol, such as `tcp` or `udp`."),
		field.Of("external_port", portNumber, func(f *forwarding) *cloud.Opt[int64] { return &f.ExternalPort }, field.Required|field.Filterable, "The port number on the floating IP."),
		field.Of("internal_port_id", field.Text(field.UUID), func(f *forwarding) *cloud.Opt[string] { return &f.PortID }, field.Required|field.Filterable,
			"The UUID of the port that gets the traffic.").RefersTo(cloud.KindPort),
		field.Of("internal_ip_address", field.Text(field.Address), func(f *forwarding) *cloud.Opt[string] { return &f.Address }, field.Required,
			"One of that port's IPv4 addresses.").DependsOn("internal_port_id"),
		field.Of("internal_port", portNumber, func(f *forwarding) *cloud.Opt[int64] { return &f.InternalPort }, field.Required, "The port number on that address."),
		field.Of(kind.Description, field.Text(field.Prose), func(f *forwarding) *cloud.Opt[string] { return &f.Description }, field.Clearable,
			"The description. If more than three floating IPs have forwardings, a plan reads them from one list that lacks it, and does not see a change made elsewhere."),
	},
	Imports: []kind.ImportFormat[forwarding]{kind.ByUUID[forwarding](), {
		Pattern: "floating-ip/UUID", Parts: []importid.Part{importid.Text, importid.UUID},
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]forwarding, error) {
			return find(ctx, scope, parts[0], func(f forwarding) bool { return f.ID == parts[1] })
		},
	}, {
		Pattern: "floating-ip/protocol/external_port", Parts: []importid.Part{importid.Text, importid.Text, importid.Text},
		Find: func(ctx context.Context, scope kind.Scope, parts []string) ([]forwarding, error) {
			return find(ctx, scope, parts[0], func(f forwarding) bool {
				return strings.EqualFold(f.Protocol.Value, parts[1]) && fmt.Sprint(f.ExternalPort.Value) == parts[2]
			})
		},
	}},
	Duplicate: func(spec, other forwarding) bool {
		return spec.FloatingIPID != "" && spec.FloatingIPID == other.FloatingIPID && spec.Protocol == other.Protocol && spec.ExternalPort == other.ExternalPort
	},
	NaturalKey: kind.Always[forwarding],
	// The resource cannot describe a forwarding of a range of ports.
	CloudOwned: func(f forwarding) bool { return f.ExternalPort.Value == 0 },
	Relations:  kind.Relations[forwarding]{Nature: kind.Nature{Role: kind.Attachment}},
})

// find takes the floating IP's address or UUID.
func find(ctx context.Context, scope kind.Scope, floatingIP string, match func(forwarding) bool) ([]forwarding, error) {
	if cloud.IsUUID(floatingIP) {
		return kind.Children(ctx, scope.Region, []cloud.FloatingIP{cloud.Stub[cloud.FloatingIP](scope.Region.Name, floatingIP)}, match)
	}
	ips, err := refs.FloatingIPs(ctx, scope.Region, floatingIP)
	if err != nil {
		return nil, err
	}
	return kind.Children(ctx, scope.Region, ips, match)
}
