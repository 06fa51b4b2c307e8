package migrate

import (
	"cmp"
	"fmt"
)

func openStackNetwork(r *resource) {
	if vlan := member(text(r.body, "value_specs"), "provider:segmentation_id"); vlan != "" {
		r.take("value_specs")
		r.set("vlan_id", vlan)
	}
	for _, segment := range r.takeBlocks("segments") {
		r.set("vlan_id", text(segment.Body(), "segmentation_id"))
		r.set("physical_network", text(segment.Body(), "physical_network"))
	}
}

func openStackPort(r *resource) {
	r.listFrom("fixed_ip", "fixed_ips", nil)
	r.listFrom("allowed_address_pairs", "allowed_address_pairs", nil)
	r.listFrom("extra_dhcp_option", "extra_dhcp_options", nil)
	for _, none := range [][2]string{{"no_fixed_ip", "fixed_ips"}, {"no_security_groups", "security_group_ids"}} {
		switch condition := r.take(none[0]); condition {
		case "", "false":
		case "true":
			r.set(none[1], "[]")
		default:
			r.set(none[1], fmt.Sprintf("%s ? [] : %s", grouped(condition), cmp.Or(text(r.body, none[1]), "null")))
		}
	}
	for _, binding := range r.takeBlocks("binding") {
		r.set("vnic_type", text(binding.Body(), "vnic_type"))
	}
}

// openStackRule keeps the peer's meaning of a port of 0, which is "unset".
func openStackRule(r *resource) {
	for _, name := range []string{"port_range_min", "port_range_max"} {
		if source := text(r.body, name); source == "0" || source == `"0"` {
			r.take(name)
		}
	}
}
