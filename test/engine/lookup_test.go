package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestFiltersApplyTogether(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		one, two := hand.Subnet("web", "10.1.0.0/24"), hand.Subnet("web", "10.2.0.0/24")
		hand.Tag("subnets/"+one.ID(), `"a"`)
		hand.Tag("subnets/"+two.ID(), `"a", "b"`)
		hand.Update("subnets/"+two.ID(), `"enable_dhcp": false`)
		port := hand.Create("ports", `"network_id": %q, "fixed_ips": [{"ip_address": "10.1.0.7"}]`, one.Text("network_id"))
		address := hand.Create("floatingips", `"floating_network_id": %q`, hand.External())
		group, router := hand.Create("security-groups", `"name": "web"`), hand.Create("routers", `"name": "web"`)
		closed := hand.Create("ports", `"network_id": %q, "admin_state_up": false, "security_groups": [%q]`, one.Text("network_id"), group.ID())

		var config strings.Builder
		filters := []struct{ source, filter, want string }{
			{"subnet", `name = "web", tags = ["a", "b"]`, two.ID()},
			{"subnet", `name = "web", not_tags = ["a", "b"]`, one.ID()},
			{"subnet", `tags_any = ["b", "c"]`, two.ID()},
			{"subnet", `tags = ["a"], not_tags_any = ["b", "c"]`, one.ID()},
			{"subnet", `cidr = "10.1.0.9/24", ip_version = 4`, one.ID()},
			{"subnet", `gateway_ip = "10.2.0.1"`, two.ID()},
			{"subnet", `name = "web", enable_dhcp = false`, two.ID()},
			{"subnet", `network_id = "` + strings.ToUpper(one.Text("network_id")) + `"`, one.ID()},
			{"network", `external = true, shared = false`, hand.External()},
			{"subnet", `name_regex = "^w.b$", enable_dhcp = false`, two.ID()},
			{"network", `subnet_cidr = "10.2.0.9/24", status = "active"`, two.Text("network_id")},
			{"port", `ip_address = "10.1.0.7"`, port.ID()},
			{"port", `admin_state_up = false`, closed.ID()},
			{"port", `security_group_ids_any = ["` + router.ID() + `", "` + group.ID() + `"], status = "DOWN"`, closed.ID()},
			{"floating_ip", `ip_address = "` + address.Text("floating_ip_address") + `", external_network = "Ext-Net"`, address.ID()},
			{"router", `name = "web"`, router.ID()},
			{"security_group", `name = "web"`, group.ID()},
			{"security_group_rule", `security_group_id = "` + group.ID() + `", ethertype = "ipv6"`, ruleOf(group, "IPv6")},
		}
		for i, f := range filters {
			fmt.Fprintf(&config, `data "holdfast_%[1]s" "f%[2]d" { filter = { %[3]s } }
				data "holdfast_%[1]ss" "f%[2]d" { filter = { %[3]s } }
				resource "holdfast_existing_%[1]s" "f%[2]d" { filter = { %[3]s } }
				output "f%[2]d" { value = distinct(concat(data.holdfast_%[1]ss.f%[2]d.ids, [data.holdfast_%[1]s.f%[2]d.id, holdfast_existing_%[1]s.f%[2]d.id])) }
				`, f.source, i, f.filter)
		}
		w := c.Workspace(config.String())
		w.Converge()
		for i, f := range filters {
			Equal(t, f.filter, w.Output(fmt.Sprint("f", i)), `["`+f.want+`"]`)
		}

		c.Workspace(`data "holdfast_subnet" "s" { filter = { name = "web", tags = ["c"] } }
			data "holdfast_subnets" "s" { filter = { name = "WEB" } }`).Plan().Fails("holdfast_subnet: the filter has no match", "allow_empty")
		c.Workspace(`data "holdfast_subnets" "s" { filter = { name_regex = "(" } }`).Plan().Fails("name_regex", "RE2")
		c.Workspace(`data "holdfast_port" "p" { filter = { ip_address = "10.1.0.7", status = "ERROR" } }`).Plan().Fails("the filter has no match")
		c.Workspace(`data "holdfast_subnets" "s" { filter = { tags = [] } }`).Plan().Fails("The filter is empty")
		mayBeEmpty := c.Workspace("data \"holdfast_subnets\" \"s\" {\n filter = { name = \"none\" }\n allow_empty = true\n}")
		mayBeEmpty.Plan().Clean()
		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.EmptyNeutron})
		mayBeEmpty.Plan().Fails("its listings are empty")
		c.Workspace(`data "holdfast_inventory" "i" { filter = { tags = ["a"] } }`).Plan().Fails("region GRA11 is unverified")
		c.Heal()
		c.Misroute(GRA, SBG)
		mayBeEmpty.Plan().Fails("the same database as SBG7")
	})
}

func ruleOf(group Object, etherType string) string {
	rules := group.List("security_group_rules")
	return rules[slices.IndexFunc(rules, func(rule Object) bool { return rule.Text("ethertype") == etherType })].ID()
}

func TestPinKeepsAVanishedTargetUntilItsFilterChanges(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		first, second := hand.Create("networks", `"name": "first"`).ID(), hand.Create("networks", `"name": "second"`).ID()
		w := c.Workspace(`resource "holdfast_existing_network" "n" { filter = { name = "first" } }`)
		w.Apply().OK()
		hand.Delete("networks/" + first)
		w.Apply().OK().DoesNothing().Warns("A pinned object has been deleted")
		Equal(t, "ID", w.IDs()["holdfast_existing_network.n"], first)
		w.Edit("first", "second").Converge()
		Equal(t, "ID", w.IDs()["holdfast_existing_network.n"], second)
		c.Add(denying)
		w.Destroy().OK()
	})
}
