package migrate

import "testing"

const addresses = `resource "@floatingip" "one" {}; resource "@floatingip" "many" { count = 2 }; `

func TestRenamedAttributesAreFollowed(t *testing.T) {
	c := cases{}
	for expression, want := range map[string]string{
		`@floatingip.one["address"]`:                               "holdfast_floating_ip.one.ip_address",
		`"${@floatingip.many.0.address}/32"`:                       `"${holdfast_floating_ip.many.0.ip_address}/32"`,
		`@floatingip.many.*.address[0]`:                            "holdfast_floating_ip.many.*.ip_address[0]",
		`element(@floatingip.many, var.i).address`:                 "var.i).ip_address",
		`one(concat(@floatingip.many, [@floatingip.one])).address`: "])).ip_address",
		`[for k, v in local.by_name : v.ip.address]`:               "v.ip.ip_address]",
		`flatten([values(local.by_name)[*].ip])[0].address`:        "[0].ip_address",
		`merge(@floatingip.one, { zone = 1 }).zone`:                "merge(holdfast_floating_ip.one, { zone = 1 }).zone",
		`[for address in var.list : address.address]`:              "address.address]",
		`"%{for ip in @floatingip.many}${ip.address}%{endfor}"`:    "${ip.ip_address}",
	} {
		c[addresses+`locals { by_name = { for ip in @floatingip.many : ip.id => { ip = ip } } }; output "o" { value = `+expression+` }`] = []string{want, "!stays"}
	}
	c.run(t)
}

func TestRenamedAttributesAreFollowedThroughBlocksAndModules(t *testing.T) {
	cases{
		addresses + `resource "x_y" "z" {; for_each = { for i, ip in @floatingip.many : i => ip }; a = each.value.address; ` +
			`dynamic "b" {; for_each = @floatingip.many; content { c = b.value.address }; }; }`: {"each.value.ip_address", "b.value.ip_address"},
		`module "a" {; source = "./a"; count = 1; }; module "b" {; source = "./b"; ip = module.a[0].ip; }; output "o" { value = module.b.back.address }; ` +
			`### a/main.tf; resource "@floatingip" "one" {}; output "ip" { value = @floatingip.one }; ` +
			`### b/main.tf; variable "ip" {}; output "back" { value = var.ip }; output "text" { value = var.ip.address }`: {"module.b.back.ip_address", "var.ip.ip_address", "!stays"},
	}.run(t)
}

func TestAllFixedIPsKeepsItsOrder(t *testing.T) {
	const ports = `resource "@port" "p" { count = 1 }; `
	cases{
		ports + `output "o" { value = @port.p[0].all_fixed_ips[0] }`: {"sort(concat(holdfast_port.p[0].ipv4_addresses, holdfast_port.p[0].ipv6_addresses))[0]"},
		ports + `output "o" { value = @port.p[*].all_fixed_ips[0] }`: {"[for instance in holdfast_port.p : sort(concat(instance.ipv4_addresses, instance.ipv6_addresses))[0]]"},
		ports + `output "o" { value = @port.p.*.all_fixed_ips[0] }`:  {"[for instance in holdfast_port.p : sort(concat(instance.ipv4_addresses, instance.ipv6_addresses))][0]"},
	}.run(t)
}

func TestIDsKeepTheirOrder(t *testing.T) {
	const ids = `}; output "o" { value = data.@port_ids.p.ids }`
	cases{
		`data "@port_ids" "p" {; name = "n"; ` + ids:                                             {"sort(data.holdfast_ports.p.ids)"},
		`data "@port_ids" "p" {; name = "n"; sort_key = "name"; sort_direction = "asc"; ` + ids:  {"value = data.holdfast_ports.p.ids", "!sort_key"},
		`data "@port_ids" "p" {; name = "n"; sort_key = "name"; sort_direction = "desc"; ` + ids: {"stays with its provider"},
	}.run(t)
}

func TestTheRouterOfRoutesIsStillReadAfterThem(t *testing.T) {
	cases{
		`output "o" { value = @router_routes.all.router_id }; resource "@router" "r" {}; resource "@router_routes" "all" { router_id = @router.r.id }`: {
			"value = [holdfast_router.r.id, holdfast_router_route.all][0]", "router_id = holdfast_router.r.id", "!stays",
		},
	}.run(t)
}

func TestWhatCannotBeFollowedStays(t *testing.T) {
	c := cases{}
	for use, reason := range map[string]string{
		`output "o" { value = @floatingip.one }`:                                  "the whole object is an output",
		`locals { a = jsonencode([@floatingip.one]) }`:                            "jsonencode() takes the whole object",
		`locals { a = @floatingip.one[var.name] }`:                                "its attributes are read by a computed name",
		`locals { a = try(@floatingip.one, { address = "" }).address }`:           "`address` is read here of other objects too",
		`locals { a = @floatingip.one.router_id }`:                                "Holdfast has no counterpart of `router_id`, which is read here (main.tf:3)",
		`module "m" {; source = "example/remote/module"; ip = @floatingip.one; }`: "the whole object goes to a remote module",
		`module "m" {; source = "./m"; ip = @floatingip.one; }; ### m/main.tf; variable "ip" { type = object({ address = string }) }`: "this variable's type asks for `address`",
	} {
		c[addresses+use] = []string{"@floatingip.one stays with its provider: " + reason, "!holdfast_floating_ip.one", `resource "holdfast_floating_ip" "many"`}
	}
	c.run(t)
}

func TestQuotedDependenciesAndImportBlocksGetTheNewType(t *testing.T) {
	cases{
		`resource "@router_interface" "a" {}; resource "x_y" "z" { depends_on = ["@router_interface.a"] }`: {`depends_on = ["holdfast_router_interface.a"]`},
		`resource "@network" "n" { for_each = var.ids }; import {; for_each = var.ids; to = @network.n[each.key]; id = each.value; provider = openstack.b; }`: {
			"to = holdfast_network.n[each.key]", "provider = holdfast.b",
		},
		`module "m" { source = "./m" }; import {; to = module.m["a"].@network.n; id = "x"; }; ### m/main.tf; resource "@network" "n" {}`: {`to = module.m["a"].holdfast_network.n`},
		`resource "@network" "n" {}; moved {; from = @network.old; to = @network.n; }`:                                                   {"from = @network.old to = @network.n"},
	}.run(t)
}
