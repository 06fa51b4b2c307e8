package simulation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// slot is one resource that a configuration may hold in each region.
type slot struct {
	name, kind string
	// collection is where Neutron keeps it, if it is an object of its own.
	collection string
	// body refers to other slots as @name, and to the configuration's edition as EDITION. "; " ends a line.
	body        string
	neutronOnly bool
}

const named = `name = "edition-EDITION"`

// slots has each after those that it needs. Some are alike on purpose.
var slots = []slot{
	{"network", "network", "networks", named, false},
	{"twin_network", "network", "networks", named, false},
	{"subnet", "subnet", "subnets", named + `; network_id = @network.id; cidr = "10.0.0.0/24"`, false},
	{"router", "router", "routers", named + `; external_network = "Ext-Net"`, false},
	{"interface", "router_interface", "ports", `router_id = @router.id; subnet_id = @subnet.id`, false},
	{"address", "floating_ip", "floatingips", "", false},
	{"twin_address", "floating_ip", "floatingips", "", false},
	{"port", "port", "ports", `network_id = @subnet.network_id`, true},
	{"twin_port", "port", "ports", `network_id = @subnet.network_id`, true},
	{"route", "router_route", "", `router_id = @interface.router_id; destination = "10.9.EDITION.0/24"; next_hop = "10.0.0.9"`, true},
	{"binding", "floating_ip_association", "", `floating_ip = @address.id; port_id = @port.id; depends_on = [@interface]`, true},
	{"share", "network_share", "rbac-policies", `network_id = @twin_network.id; target_project_id = "edition-EDITION"`, true},
	{"group", "security_group", "security-groups", `name = "group"; description = "edition-EDITION"`, false},
	{"rule", "security_group_rule", "security-group-rules", `security_group_id = @group.id; direction = "ingress"; protocol = "tcp"; port_range_min = 22; port_range_max = 3EDITION`, false},
}

var reference = regexp.MustCompile(`@\w+`)

func slotNamed(name string) slot {
	return slots[slices.IndexFunc(slots, func(s slot) bool { return s.name == name })]
}

// resource is a slot in a region.
type resource struct {
	slot
	region string
}

func (r resource) String() string { return "holdfast_" + r.kind + "." + r.region + "_" + r.name }

func resourceAt(address string) resource {
	_, label, _ := strings.Cut(address, ".")
	region, name, _ := strings.Cut(label, "_")
	return resource{slotNamed(name), region}
}

func (r resource) other(reference string) resource {
	return resource{slotNamed(reference[1:]), r.region}
}

func (r resource) needs() (needs []resource) {
	for _, name := range reference.FindAllString(r.body, -1) {
		needs = append(needs, r.other(name))
	}
	return needs
}

func configuration(resources []resource, edition int) string {
	var text strings.Builder
	for _, r := range resources {
		body := reference.ReplaceAllStringFunc(r.body, func(name string) string { return r.other(name).String() })
		body = strings.ReplaceAll(strings.ReplaceAll(body, "EDITION", fmt.Sprint(edition)), "; ", "\n")
		fmt.Fprintf(&text, "resource \"holdfast_%s\" \"%s_%s\" {\nregion = %[2]q\n%[4]s\n}\n", r.kind, r.region, r.name, body)
	}
	return text.String()
}
