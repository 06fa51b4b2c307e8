package engine

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// extendedKind is what the stories need to know of the object at holdfast_KIND.x.
type extendedKind struct {
	// extension brings the kind.
	extension string
	// path is the object's in Neutron, and byName an import ID without its UUID. In both, {KIND.NAME} is a resource's ID.
	path, byName string
	// drift is a change by hand that an apply undoes.
	drift string
}

var extendedKinds = map[string]extendedKind{
	"address_group":              {"address-group", "address-groups/{address_group.x}", "x", `"name": "y"`},
	"address_scope":              {"address-scope", "address-scopes/{address_scope.x}", "x", `"name": "y"`},
	"subnet_pool":                {"subnet_allocation", "subnetpools/{subnet_pool.x}", "x", `"prefixes": ["10.8.0.0/15"]`},
	"trunk":                      {"trunk", "trunks/{trunk.x}", "x", `"admin_state_up": true`},
	"port_forwarding":            {"floating-ip-port-forwarding", "floatingips/{floating_ip.f}/port_forwardings/{port_forwarding.x}", "{floating_ip.f}/tcp/2222", `"description": "y"`},
	"qos_policy":                 {"qos", "qos/policies/{qos_policy.x}", "x", `"name": "y"`},
	"qos_bandwidth_limit_rule":   {"qos", "qos/policies/{qos_policy.x}/bandwidth_limit_rules/{qos_bandwidth_limit_rule.x}", "x/egress", `"direction": "ingress"`},
	"qos_dscp_marking_rule":      {"qos", "qos/policies/{qos_policy.x}/dscp_marking_rules/{qos_dscp_marking_rule.x}", "x", `"dscp_mark": 8`},
	"qos_minimum_bandwidth_rule": {"qos", "qos/policies/{qos_policy.x}/minimum_bandwidth_rules/{qos_minimum_bandwidth_rule.x}", "x/egress", `"min_kbps": 1`},
	"network_segment":            {"segment", "segments/{network_segment.x}", "x", `"name": "y"`},
	"share":                      {"rbac-policies", "rbac-policies/{share.x}", "x/address_group/other", `"target_tenant": "y"`},
	"port_security_groups":       {"security-group", "ports/{port_security_groups.x}", "p2", `"security_groups": []`},
}

func extendedAddress(kind string) string { return "holdfast_" + kind + ".x" }

// withIDs fills in the IDs that a path names.
func withIDs(w *inprocess.Workspace, text string) string {
	for address, id := range w.IDs() {
		text = strings.ReplaceAll(text, "{"+strings.TrimPrefix(address, "holdfast_")+"}", id)
	}
	return text
}

// asAdmin is a workspace of an admin's. On the real services an admin sees the objects of every test, so the
// names get a prefix that no other project has.
func asAdmin(c *inprocess.Cloud, config string) *inprocess.Workspace {
	return c.Admin().Workspace(`provider "holdfast" {
		  name_prefix  = "%s-"
		  default_tags = ["team=net"]
		}
		%s`, c.ProjectID, config)
}

// extendedCensus counts what Hand.Census leaves out, with the children that the objects show.
func extendedCensus(c *inprocess.Cloud) map[string]int {
	hand := c.Admin().Hand(GRA)
	counts := hand.Census()
	for _, collection := range []string{"address-groups", "address-scopes", "subnetpools", "trunks", "qos/policies", "floatingips"} {
		objects := hand.Own(collection)
		counts[collection] = len(objects)
		for _, object := range objects {
			counts["children"] += len(slices.Concat(object.List("rules"), object.List("port_forwardings")))
		}
	}
	for _, network := range hand.Own("networks") {
		counts["further segments"] += len(hand.Do(http.MethodGet, "segments?network_id="+network.ID(), "").List("segments")) - 1
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

var wholeExtendedSite = map[string]int{
	"networks": 2, "subnets": 1, "routers": 1, "ports": 5, "floatingips": 1, "security-groups": 1, "security-group-rules": 3, "rbac-policies": 1,
	"address-groups": 1, "address-scopes": 1, "subnetpools": 1, "trunks": 1, "qos/policies": 1, "children": 4, "further segments": 1,
}
