// Package securitygrouprule is holdfast_security_group_rule.
package securitygrouprule

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

type rule = cloud.Rule

var (
	protocol = field.Text(field.Syntax{
		Accepts: "a protocol's name such as tcp or icmp, its number from 0 to 255, or any",
		Parse: func(text string) (string, bool) {
			_, ok := cloud.CanonicalProtocol(text)
			return cloud.CanonicalID(text), ok
		},
	}).EqualFunc(func(a, b string) bool { return cloud.IsProtocol(a, b) })
	remotePrefix = field.Text(field.OrNone(field.Either(field.CIDR, singleHost))).EqualFunc(func(a, b string) bool { return isAnywhere(a) && isAnywhere(b) })
	singleHost   = field.Syntax{Accepts: "one address", Parse: func(text string) (string, bool) {
		address := cloud.Address(text)
		prefix, err := address.Prefix(address.BitLen())
		return prefix.String(), err == nil && address.IsValid()
	}}
	port   = field.Nullable(field.Number(0, cloud.LastPort))
	remote = field.Text(field.OrNone(field.UUID))
)

func isAnywhere(prefix string) bool { return prefix == "" || cloud.Prefix(prefix).Bits() == 0 }

// fixed are the traits of all that defines a rule: Neutron cannot change one.
const fixed = field.Immutable | field.Filterable

// matching is what makes two rules the same to Neutron. Leaving one of them out means "any".
var matching = field.Table[rule]{
	field.Plain("security_group_id", field.Text(field.UUID), func(r *rule) *string { return &r.GroupID }, fixed|field.Required,
		"The group's UUID.").RefersTo(cloud.KindSecurityGroup),
	field.Plain("direction", field.Text(field.OneOf("ingress", "egress")), func(r *rule) *string { return &r.Direction }, fixed|field.Required,
		"`ingress` or `egress`."),
	field.CloudDefault(field.Plain("ethertype", field.Text(field.OneOf("IPv4", "IPv6")), func(r *rule) *string { return &r.EtherType }, fixed,
		"`IPv4` or `IPv6`. By default that of `remote_ip_prefix`, and without one `IPv4`.").DefaultFrom(rule.SpeltOut).DependsOn("remote_ip_prefix"), "IPv4"),
	field.CloudDefault(field.Plain("protocol", protocol, func(r *rule) *string { return &r.Protocol }, fixed,
		"A protocol's name or number, in any case. By default `any`.").DefaultFrom(rule.SpeltOut), cloud.AnyProtocol),
	field.Plain("port_range_min", port, func(r *rule) *cloud.Opt[int64] { return &r.PortMin }, fixed,
		"The first port, or the ICMP type. By default all.").DefaultFrom(rule.SpeltOut).DependsOn("protocol"),
	field.Plain("port_range_max", port, func(r *rule) *cloud.Opt[int64] { return &r.PortMax }, fixed,
		"The last port, or the ICMP code. By default all.").DefaultFrom(rule.SpeltOut).DependsOn("protocol"),
	field.Plain("remote_ip_prefix", remotePrefix, func(r *rule) *string { return &r.RemotePrefix }, fixed,
		"The other side, as a CIDR. Leaving it out, `0.0.0.0/0` and `::/0` all mean any address.").
		DefaultFrom(rule.SpeltOut).DependsOn("ethertype", "remote_group_id", "remote_address_group_id"),
	field.Plain("remote_group_id", remote, func(r *rule) *string { return &r.RemoteGroupID }, fixed,
		"The other side, as a security group's UUID. It may be the rule's own group.").DefaultFrom(field.AsIs).RefersTo(cloud.KindSecurityGroup),
	field.Plain("remote_address_group_id", remote, func(r *rule) *string { return &r.RemoteAddressGroupID }, fixed,
		"The other side, as an address group's UUID.").DefaultFrom(field.AsIs).RefersTo(cloud.KindAddressGroup),
}

// Kind describes the resource.
var Kind = kind.Define(kind.Kind[rule]{
	Doc: "One rule of a security group. In the cloud its description ends in a mark such as `[holdfast:0123456789ab]`, " +
		"by which the group tells it from rules that were added by hand.",
	Lookup: true,
	Fields: append(field.Table[rule]{
		field.Of(kind.Description, field.Text(field.Prose), func(r *rule) *cloud.Opt[string] { return &r.Description }, field.Immutable, "The description."),
	}, matching...),
	Validate:   validate,
	Validates:  []string{"protocol", "port_range_min", "port_range_max"},
	Duplicate:  isDuplicate,
	NaturalKey: kind.Always[rule],
	KeepsToken: true,
	CheckPlan: func(_ context.Context, region *view.Region, prior, _ rule) kind.PlanWarning {
		if !region.Noted(view.DeletionPlanned, cloud.Ref{Kind: cloud.KindRule, ID: prior.ID}) {
			return kind.PlanWarning{}
		}
		return kind.PlanWarning{Replace: true, Summary: "An imported rule is replaced to get Holdfast's mark", Detail: "Its group removes the rules that " +
			"were added outside Holdfast, and " + cloud.Label(prior) + " is one of them. It is created again in the same apply."}
	},
	Relations: kind.Relations[rule]{Nature: kind.Nature{Role: kind.Part}},
})

func isDuplicate(spec, other rule) bool {
	wanted, had := matching.Encode(spec.SpeltOut()), matching.Encode(other)
	for _, f := range matching {
		if !f.Type.Same(wanted[f.Name], had[f.Name]) {
			return false
		}
	}
	return true
}

func validate(r rule) error {
	ported, icmp := cloud.HasPorts(r.Protocol), cloud.IsProtocol(r.Protocol, "icmp")
	remotes := cloud.Where([]bool{!isAnywhere(r.RemotePrefix), r.RemoteGroupID != "", r.RemoteAddressGroupID != ""}, func(set bool) bool { return set })
	switch {
	case len(remotes) > 1:
		return kind.Invalid("remote_ip_prefix", "Set only one of remote_ip_prefix, remote_group_id and remote_address_group_id.")
	case !isAnywhere(r.RemotePrefix) && r.EtherType != "" && r.EtherType != (rule{RemotePrefix: r.RemotePrefix}).SpeltOut().EtherType:
		return kind.Invalid("ethertype", "%s is not an %s range. Leave ethertype out, and it follows the range.", r.RemotePrefix, r.EtherType)
	case !r.PortMin.Set && !r.PortMax.Set:
		return nil
	case !ported && !icmp:
		return kind.Invalid("protocol", "Ports need tcp, udp, udplite, sctp or dccp, and a type and code need icmp.")
	case icmp && (!r.PortMin.Set || r.PortMin.Value > 255 || r.PortMax.Value > 255):
		return kind.Invalid("port_range_min", "For ICMP it is the type and port_range_max the code, each from 0 to 255. A code needs a type.")
	case ported && (r.PortMin.Value < cloud.FirstPort || r.PortMax.Value < r.PortMin.Value):
		return kind.Invalid("port_range_min", "Set both ends of the range, from 1 to 65535 and in that order, or neither for all ports.")
	}
	return nil
}
