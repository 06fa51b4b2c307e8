package migrate

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestZeroMeansUnset(t *testing.T) {
	cases{
		`resource "@secgroup_rule" "r" {; port_range_min = 0; port_range_max = "0"; }`: {"!port_range"},
		`resource "@secgroup_rule" "r" {; port_range_min = lookup(var.r, "min"); port_range_max = var.ssh ? 22 : 80; }`: {
			`port_range_min = tonumber(lookup(var.r, "min")) == 0 ? null : lookup(var.r, "min")`, "port_range_max = var.ssh ? 22 : 80 }",
		},
		`resource "@port" "p" {; security_group_ids = []; }`:                     {"!security_group_ids"},
		`resource "@port" "p" {; security_group_ids = var.groups; }`:             {"try(length(var.groups), 0) == 0 ? null : var.groups"},
		`resource "@port" "p" {; security_group_ids = concat([var.a], var.b); }`: {"security_group_ids = concat([var.a], var.b)"},
		`resource "@port" "p" {; dynamic "fixed_ip" {; for_each = var.ips; content {; ip_address = fixed_ip.value; }; }; }`: {
			`fixed_ips = length(var.ips) == 0 ? null : [for fixed_ip in var.ips : { ip_address = fixed_ip == "" ? null : fixed_ip }]`,
		},
		`resource "@port" "p" {; fixed_ip {}; }`:                      {"fixed_ips = []"},
		`resource "@router" "r" {; external_network_id = var.net; }`:  {`external_network = var.net == "" ? null : var.net`},
		`data "@network" "n" {; name = var.name; external = false; }`: {`filter = { name = var.name == "" ? null : var.name; external = false }`},
	}.run(t)
}

func TestAFlagMayBeNull(t *testing.T) {
	cases{
		`resource "@port" "p" {; no_security_groups = var.secure ? null : false; }`: {"!security_group"},
		`resource "@port" "p" {; security_group_ids = ["g"]; no_security_groups = var.secure ? null : true; no_fixed_ip = true; }`: {
			`security_group_ids = coalesce(var.secure ? null : true, false) ? [] : ["g"]`, "fixed_ips = []",
		},
		`variable "off" { default = null }; resource "@subnet" "s" {; no_gateway = var.off; enable_dhcp = var.off; }`: {
			"enable_gateway = !coalesce(var.off, false)", "enable_dhcp = coalesce(var.off, true)",
		},
		`resource "@subnet" "s" {; no_gateway = var.a && var.b; }`: {"enable_gateway = !(var.a && var.b)"},
	}.run(t)
}

func TestEnforcedDefaultsAreWrittenOut(t *testing.T) {
	cases{
		`resource "@subnet" "s" {}`:              {"enable_dhcp = true", "enable_gateway = true", "dns_nameservers = []", "dns_publish_fixed_ip = false", `name = ""`},
		`resource "@port" "p" { name = "port" }`: {"allowed_address_pairs = []", "extra_dhcp_options = []", `name = "port"`, "!security_group_ids"},
	}.run(t)
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	cases{
		`resource "@network" "n" {; value_specs = { "provider:network_type" = "vrack", "provider:segmentation_id" = var.vlan }; }`: {"vlan_id = var.vlan", "!extra_attributes"},
		`resource "@network" "n" {; value_specs = { "provider:segmentation_id" = 7, "vendor:fast" = var.fast }; }`:                 {"vlan_id = 7", `extra_attributes = { "vendor:fast" = var.fast }`},
		`resource "@port" "p" {; binding {; host_id = "h"; profile = <<EOF; {"a": 1}; EOF; }; }`:                                   {`binding_host_id = "h"`, `binding_profile = <<EOF {"a": 1} EOF`},
		`resource "@network" "n" {; dynamic "segments" {; for_each = var.vlans; iterator = it; content {; network_type = "vlan"; physical_network = "p-${it.key}"; }; }; }`: {
			`one([for it_key, it in var.vlans : "p-${it_key}"])`,
		},
		`resource "@network" "n" {; segments {; segmentation_id = 1; }; segments {; segmentation_id = 2; }; }`: {"@network.n stays with its provider: Holdfast takes one `segments` at most (main.tf:5)"},
		`resource "@port" "p" {; binding {; vnic_type = "direct"; future = 1; }; }`:                            {"no counterpart of `binding.future` (main.tf:4)", "!holdfast_port"},
		`resource "@port" "p" {; tenant_id = var.other; }`:                                                     {"no counterpart of `tenant_id` (main.tf:2)"},
		`resource "openstack_compute_instance_v2" "i" {}; data "openstack_images_image_v2" "i" {}`: {
			"openstack_compute_instance_v2.i stays", "data.openstack_images_image_v2.i stays with its provider: Holdfast has no such type (main.tf:2)",
		},
		`resource "holdfast_network" "n" {}; resource "@network" "n" {}`:                                 {"the address holdfast_network.n is taken"},
		`resource "@network" "n" {}; ### more.tf.json; {"output": {"o": {"value": "${@network.n.id}"}}}`: {"more.tf.json names its type"},
	}.run(t)
}

func TestMetaArguments(t *testing.T) {
	cases{
		`resource "@port" "p" {; timeouts {; create = "5m"; }; lifecycle {; ignore_changes = [fixed_ip[0].ip_address, "no_security_groups", tags]; }; }`: {
			`timeouts = { create = "5m" }`, "ignore_changes = [fixed_ips, security_group_ids, tags]",
		},
		`resource "@floatingip" "f" {; provisioner "local-exec" {; command = "ping ${self.address}"; }; }`: {"${self.ip_address}"},
	}.run(t)
}

func TestDataSources(t *testing.T) {
	cases{
		`data "@subnet" "s" {; region = "GRA11"; subnet_id = "x"; dhcp_enabled = true; }; output "o" { value = [data.@subnet.s.subnet_id, data.@subnet.s.host_routes[0]] }`: {
			`data "holdfast_subnet" "s" { region = "GRA11" filter = { id = "x" enable_dhcp = true } }`, "data.holdfast_subnet.s.id",
			"[for element in data.holdfast_subnet.s.host_routes : { destination_cidr = element.destination, next_hop = element.next_hop }][0]", "!moved",
		},
		`data "@subnet_ids" "s" { tags = ["a"] }; output "o" { value = data.@subnet_ids.s.ids }`: {`data "holdfast_subnets" "s"`, "allow_empty = true", "sort(data.holdfast_subnets.s.ids)"},
		`data "@subnet_ids" "s" { name_regex = "^a" }`:                                           {`filter = { name_regex = "^a" }`},
		`data "@network" "n" {}`: {"it has no filter"},
	}.run(t)
}

func TestTypesThatChangeShape(t *testing.T) {
	const subnet = `resource "@subnet" "s" { cidr = "10.0.0.0/24" }; `
	cases{
		subnet + `resource "@subnet_route" "r" {; for_each = var.routes; subnet_id = @subnet.s.id; destination_cidr = each.key; next_hop = each.value # kept; }; ` +
			`resource "terraform_data" "d" { depends_on = [@subnet_route.r] }`: {
			"host_routes = [for route_key, route in var.routes : { destination = route_key, next_hop = route }]", "# kept", "from = @subnet_route.r", "depends_on = [holdfast_subnet.s]",
		},
		subnet + `resource "@port" "p" {}; resource "@subnet_route" "a" {; subnet_id = @subnet.s.id; destination_cidr = "a"; next_hop = @port.p.all_fixed_ips[0]; }; ` +
			`resource "@subnet_route" "b" {; subnet_id = @subnet.s.id; destination_cidr = "b"; next_hop = "c"; }`: {
			"could be a cycle", "@subnet_route.b stays with its provider: @subnet_route.a stays", "!host_routes",
		},
		`resource "@router_routes" "r" {; router_id = var.router; routes {; destination_cidr = "10.1.0.0/16"; next_hop = "10.0.0.5"; }; }`: {
			`resource "holdfast_router_route" "r"`, `for_each = { for element in [{ destination = "10.1.0.0/16" next_hop = "10.0.0.5" }] : "${element.destination} via ${element.next_hop}" => element }`,
			"next_hop = each.value.next_hop", "from = @router_routes.r",
		},
		`resource "@rbac_policy" "a" { object_type = "network" }; resource "@rbac_policy" "b" { object_type = var.type }`: {
			`resource "holdfast_network_share" "a" {}`, `resource "holdfast_share" "b" { object_type = var.type }`,
		},
		`resource "@router_routes" "r" { count = 2 }`: {"cannot have count or for_each besides"},
		`resource "ovh_cloud_project_region_network" "n" {; region_name = "GRA11"; subnet = { cidr = "10.0.0.0/24", enable_dhcp = true }; }`: {
			`resource "holdfast_network" "n" { region = "GRA11" }`,
			`resource "holdfast_subnet" "n" { region = "GRA11" network_id = holdfast_network.n.id cidr = "10.0.0.0/24" enable_dhcp = true }`,
		},
		`resource "ovh_cloud_gateway" "g" {; external_gateway = { enabled = true, model = "S" }; subnet_ids = var.subnets; }`: {
			`external_network = "Ext-Net" gateway_size = "S"`, "for_each = toset(var.subnets) subnet_id = each.key", "router_id = holdfast_router.g.id",
		},
	}.run(t)
}

func TestEachRouteOfAListIsImported(t *testing.T) {
	state := stateOfOne(t, "", "@router_routes", "r", `"router_id": "`+anID+`", "routes": [{"destination_cidr": "10.1.0.0/16", "next_hop": "10.0.0.5"}]`)
	Contains(t, joined(planned(t, folder(t, `resource "@router_routes" "r" {}`), state)),
		`to = holdfast_router_route.r["10.1.0.0/16 via 10.0.0.5"] id = "GRA11/`+anID+`/10.1.0.0/16/10.0.0.5"`)
}
