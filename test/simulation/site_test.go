package simulation

import (
	"fmt"

	"terraform-provider-holdfast/internal/engine/field"
)

// slot is one resource that a configuration may hold.
type slot struct {
	name, kind string
	// collection is where Neutron keeps it, if it is an object of its own.
	collection string
	// links are its arguments that hold another slot's ID; after are the other slots that it needs.
	links map[string]string
	after []string
	fixed map[string]string
	// editable is the argument that a configuration's edition goes into.
	editable    string
	neutronOnly bool
}

// slots has each after those that it needs. Some are alike on purpose.
var slots = []slot{
	{name: "network", kind: "network", collection: "networks", editable: "name"},
	{name: "other network", kind: "network", collection: "networks", editable: "name"},
	{name: "subnet", kind: "subnet", collection: "subnets", editable: "name", links: map[string]string{"network_id": "network"}, fixed: map[string]string{"cidr": "10.0.0.0/24"}},
	{name: "router", kind: "router", collection: "routers", editable: "name", fixed: map[string]string{"external_network": "Ext-Net"}},
	{name: "interface", kind: "router_interface", collection: "ports", links: map[string]string{"router_id": "router", "subnet_id": "subnet"}},
	{name: "address", kind: "floating_ip", collection: "floatingips"},
	{name: "other address", kind: "floating_ip", collection: "floatingips"},
	{name: "port", kind: "port", collection: "ports", neutronOnly: true, links: map[string]string{"network_id": "network"}, after: []string{"subnet"}},
	{name: "other port", kind: "port", collection: "ports", neutronOnly: true, links: map[string]string{"network_id": "network"}, after: []string{"subnet"}},
	{
		name: "route", kind: "router_route", neutronOnly: true, links: map[string]string{"router_id": "router"}, after: []string{"interface"},
		fixed: map[string]string{"destination": "10.9.0.0/24", "next_hop": "10.0.0.9"},
	},
	{name: "binding", kind: "floating_ip_association", neutronOnly: true, links: map[string]string{"floating_ip": "address", "port_id": "port"}, after: []string{"interface"}},
	{name: "share", kind: "network_share", collection: "rbac-policies", neutronOnly: true, editable: "target_project_id", links: map[string]string{"network_id": "other network"}},
	{name: "group", kind: "security_group", collection: "security-groups", neutronOnly: true, editable: "description"},
	{
		name: "rule", kind: "security_group_rule", collection: "security-group-rules", neutronOnly: true,
		links: map[string]string{"security_group_id": "group"}, fixed: map[string]string{"direction": "ingress"},
	},
}

func (s slot) typeName() string { return "holdfast_" + s.kind }

func (s slot) needs() []string {
	needs := append([]string{}, s.after...)
	for _, other := range s.links {
		needs = append(needs, other)
	}
	return needs
}

func (s slot) config(state map[string]instance, edition int) field.Values {
	config := field.Values{}
	for name, value := range s.fixed {
		config[name] = field.String(value)
	}
	for name, other := range s.links {
		config[name] = state[other].values["id"]
	}
	if s.editable != "" {
		config[s.editable] = field.String(fmt.Sprint("edition-", edition))
	}
	return config
}
