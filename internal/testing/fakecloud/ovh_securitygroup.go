package fakecloud

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// v2Protocols are the only ones that API v2 can name.
const v2Protocols = "AH DCCP EGP ESP GRE ICMP ICMPV6 IGMP OSPF PGM RSVP SCTP TCP UDP UDPLITE VRRP"

type v2Rule struct {
	ID           string `json:"id,omitzero"`
	Direction    string `json:"direction"`
	EtherType    string `json:"ethernetType"`
	Protocol     string `json:"protocol,omitzero"`
	PortMin      *int   `json:"portRangeMin,omitzero"`
	PortMax      *int   `json:"portRangeMax,omitzero"`
	RemoteGroup  v2Ref  `json:"remoteGroup,omitzero"`
	RemotePrefix string `json:"remoteIpPrefix,omitzero"`
	Description  string `json:"description,omitzero"`
}

type v2Ref struct {
	ID string `json:"id"`
}

func showV2Rule(x *rule) v2Rule {
	return v2Rule{
		ID: x.ID, Direction: strings.ToUpper(x.Direction), EtherType: strings.ToUpper(x.EtherType),
		Protocol: strings.ToUpper(strings.Replace(string(x.Protocol), "ipv6-icmp", "icmpv6", 1)), PortMin: x.PortMin, PortMax: x.PortMax,
		RemoteGroup: v2Ref{string(x.RemoteGroup)}, RemotePrefix: string(x.RemotePrefix), Description: x.Description,
	}
}

func (x v2Rule) withoutID() v2Rule {
	x.ID = ""
	return x
}

func (x v2Rule) valid() bool {
	return x.ID == "" && (x.Direction == "INGRESS" || x.Direction == "EGRESS") && (x.EtherType == "IPV4" || x.EtherType == "IPV6") &&
		(x.Protocol == "" || slices.Contains(strings.Fields(v2Protocols), x.Protocol))
}

// v2Rules are the rules that Neutron gave the group, or all others.
func (c ovhCall) v2Rules(g *group, defaults bool) []v2Rule {
	return each(c.region.rules.where(func(x *rule) bool {
		isDefault := showV2Rule(x).withoutID() == v2Rule{Direction: "EGRESS", EtherType: strings.ToUpper(x.EtherType)}
		return x.GroupID == g.ID && isDefault == defaults
	}), showV2Rule)
}

// targetRules are those of the last write through v2. They miss what was changed through Neutron since.
func (c ovhCall) targetRules(g *group) []v2Rule {
	if applied, written := c.ovh.appliedRules[g.ID]; written {
		return applied
	}
	return c.v2Rules(g, false)
}

func (f ovhFace) securityGroupRoutes() {
	v2Kind[group]{
		path: "securityGroup", table: groups, update: updateV2Group,
		spec: func(c ovhCall, g *group) attributes {
			return attributes{"name": g.Name, "rules": each(c.targetRules(g), v2Rule.withoutID)}
		},
		state: func(c ovhCall, g *group) attributes {
			return attributes{"rules": c.v2Rules(g, false), "defaultRules": c.v2Rules(g, true)}
		},
		drifted: func(c ovhCall, g *group) bool { return !reflect.DeepEqual(c.targetRules(g), c.v2Rules(g, false)) },
		// OVHcloud's schema says that a group's use does not block its deletion.
		release: func(c ovhCall, g *group) {
			for _, p := range c.region.ports {
				p.Groups = slices.DeleteFunc(p.Groups, func(id string) bool { return id == g.ID })
			}
		},
		create: func(c ovhCall, spec attributes) (*group, *refusal) {
			c.region.defaultGroup(c.who.project)
			g, err := groups.create(c.region, c.who, labelled(spec))
			if err != nil {
				return nil, err
			}
			return updateV2Group(c, g, spec)
		},
	}.serve(f)
	f.handle("GET V/compute/instance", func(c ovhCall) (any, *refusal) {
		instances := []attributes{}
		for _, r := range c.regions {
			for _, p := range r.ports.where(func(p *port) bool {
				return p.ProjectID == c.who.project && strings.HasPrefix(p.DeviceOwner, "compute:")
			}) {
				groups := each(p.Groups, func(id string) v2Ref { return v2Ref{id} })
				instances = append(instances, attributes{"id": p.DeviceID, "currentState": attributes{"securityGroups": groups}})
			}
		}
		return instances, nil
	})
}

// updateV2Group deletes the rules that the target leaves out, whoever added them.
func updateV2Group(c ovhCall, g *group, spec attributes) (*group, *refusal) {
	var target struct{ Rules []v2Rule }
	if recast(spec, &target) != nil || slices.ContainsFunc(target.Rules, func(x v2Rule) bool { return !x.valid() }) {
		return nil, refuse(http.StatusBadRequest, "::InvalidParameter", "Invalid rules")
	}
	before, missing := maps.Clone(c.region.rules), target.Rules
	for _, had := range c.v2Rules(g, false) {
		if i := slices.IndexFunc(missing, func(x v2Rule) bool { return reflect.DeepEqual(x, had.withoutID()) }); i >= 0 && !c.ovh.quirks.NewRuleIDs {
			missing = slices.Delete(missing, i, i+1)
		} else {
			delete(c.region.rules, had.ID)
		}
	}
	for _, x := range missing {
		if _, err := rules.create(c.region, c.who, attributes{
			"security_group_id": g.ID, "direction": strings.ToLower(x.Direction), "ethertype": strings.Replace(x.EtherType, "V", "v", 1),
			"protocol": nullable(strings.ToLower(x.Protocol)), "port_range_min": x.PortMin, "port_range_max": x.PortMax,
			"remote_group_id": nullable(x.RemoteGroup.ID), "remote_ip_prefix": nullable(x.RemotePrefix), "description": x.Description,
		}); err != nil {
			c.region.rules = before
			return nil, err
		}
	}
	c.ovh.appliedRules[g.ID] = c.v2Rules(g, false)
	return groups.update(c.region, c.who, g.ID, labelled(spec))
}
