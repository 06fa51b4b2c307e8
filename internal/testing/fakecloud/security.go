package fakecloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type group struct {
	record
	Stateful bool `json:"stateful"`
}

type rule struct {
	record
	GroupID         string   `json:"security_group_id"`
	Direction       string   `json:"direction"`
	EtherType       string   `json:"ethertype"`
	Protocol        nullable `json:"protocol"`
	PortMin         *int     `json:"port_range_min"`
	PortMax         *int     `json:"port_range_max"`
	RemotePrefix    nullable `json:"remote_ip_prefix"`
	RemoteGroup     nullable `json:"remote_group_id"`
	RemoteAddresses nullable `json:"remote_address_group_id"`
}

var groups = &table[group]{
	path: "security-groups", singular: "security_group", missing: "SecurityGroupNotFound", extension: "security-group", sharedAs: "security_group", counted: true, firstRevision: 1,
	mutable: "name description stateful", defaults: group{Stateful: true},
	save: func(r *region, _ caller, old, g *group, _ attributes) *refusal {
		switch {
		case g.Name == "default" && (old == nil || old.Name != g.Name):
			return conflict("SecurityGroupDefaultAlreadyExists", "Default security group already exists.")
		case old == nil:
			r.addDefaultRules(g, "egress", "")
		case old.Name == "default" && g.Name != old.Name:
			return conflict("SecurityGroupCannotUpdateDefault", "Updating default security group not allowed.")
		case old.Stateful != g.Stateful:
			return r.groupInUse(g)
		}
		return nil
	},
	remove: func(r *region, who caller, g *group) *refusal {
		if g.Name == "default" && !who.admin {
			return conflict("SecurityGroupCannotRemoveDefault", "Insufficient rights for removing default security group.")
		}
		return r.groupInUse(g)
	},
	dress: func(r *region, _ caller, g *group, shown attributes) {
		shown["security_group_rules"] = each(r.rules.where(func(x *rule) bool { return x.GroupID == g.ID }), func(x *rule) attributes {
			var body attributes
			_ = recast(x, &body)
			delete(body, "name")
			return body
		})
	},
}

func (r *region) groupInUse(g *group) *refusal {
	if len(r.ports.where(func(p *port) bool { return slices.Contains(p.Groups, g.ID) })) > 0 {
		return conflict("SecurityGroupInUse", "Security Group %s in use.", g.ID)
	}
	return nil
}

// defaultGroup is made on first need, as Neutron does.
func (r *region) defaultGroup(project string) *group {
	if found := r.groups.where(func(g *group) bool { return g.ProjectID == project && g.Name == "default" }); len(found) > 0 {
		return found[0]
	}
	g := &group{record: newRecord(project), Stateful: true}
	g.Name, g.Description = "default", "Default security group"
	r.groups[g.ID] = g
	r.addDefaultRules(g, "egress", "")
	r.addDefaultRules(g, "ingress", g.ID)
	return g
}

func (r *region) addDefaultRules(g *group, direction, remote string) {
	for _, etherType := range []string{"IPv4", "IPv6"} {
		x := &rule{record: newRecord(g.ProjectID), GroupID: g.ID, Direction: direction, EtherType: etherType, RemoteGroup: nullable(remote)}
		r.rules[x.ID] = x
	}
}

var rules = &table[rule]{
	path: "security-group-rules", singular: "security_group_rule", missing: "SecurityGroupRuleNotFound", extension: "security-group", counted: true,
	fixed:  "description security_group_id direction ethertype protocol port_range_min port_range_max remote_ip_prefix remote_group_id remote_address_group_id",
	absent: "name tags", policyHides: true, defaults: rule{EtherType: "IPv4"},
	parent:   func(x *rule) string { return x.GroupID },
	goesWith: func(x *rule) string { return string(x.RemoteGroup) },
	holds: func(x *rule, id string) *refusal {
		return when(string(x.RemoteAddresses) == id, conflict("AddressGroupInUse", "Address group %s is in use on one or more security group rules.", id))
	},
	save: func(r *region, who caller, _, x *rule, _ attributes) *refusal {
		for _, id := range []string{x.GroupID, cmp.Or(string(x.RemoteGroup), x.GroupID)} {
			if _, err := groups.find(r, who, id); err != nil {
				return err
			}
		}
		if x.Protocol = nullable(strings.ToLower(string(x.Protocol))); x.EtherType == "IPv6" && (x.Protocol == "icmp" || x.Protocol == "icmpv6") {
			x.Protocol = "ipv6-icmp"
		}
		if x.PortMin != nil && x.PortMax != nil && *x.PortMin == 1 && *x.PortMax == 65535 {
			x.PortMin, x.PortMax = nil, nil
		}
		if same := r.rules.where(func(other *rule) bool { return other.GroupID == x.GroupID && other.key() == x.key() }); len(same) > 0 {
			return conflict("SecurityGroupRuleExists", "Security group rule already exists. Rule id is %s.", same[0].ID)
		}
		return addressGroups.refer(r, who, x.RemoteAddresses)
	},
}

func (x *rule) key() string {
	numbers := map[nullable]nullable{"icmp": "1", "tcp": "6", "udp": "17", "ipv6-icmp": "58", "vrrp": "112"}
	prefix := x.RemotePrefix
	if strings.HasSuffix(string(prefix), "/0") {
		prefix = ""
	}
	return fmt.Sprintln(x.Direction, x.EtherType, cmp.Or(numbers[x.Protocol], x.Protocol),
		*cmp.Or(x.PortMin, new(-1)), *cmp.Or(x.PortMax, new(-1)), prefix, x.RemoteGroup, x.RemoteAddresses)
}
