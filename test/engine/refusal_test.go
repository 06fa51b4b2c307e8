package engine

import (
	"os"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// mistakes are what only the cloud can refuse. Their $words are objects that the test makes.
var mistakes = []struct{ kind, body, want string }{
	{"subnet", `network_id = $missing; cidr = "10.9.0.0/24"`, lookThere},
	{"subnet", `network_id = $foreign; cidr = "10.9.0.0/24"`, lookThere},
	{"subnet", `network_id = $network; subnetpool_id = $missing`, lookThere},
	{"subnet", `network_id = $external; cidr = "10.9.0.0/24"`, "Use credentials of the project that owns"},
	{"subnet", `network_id = $network; cidr = "127.0.0.0/24"`, "Loopback"},
	{"subnet", `network_id = $network; cidr = "10.9.0.0/24"; gateway_ip = "10.9.0.0"`, "Gateway is not valid"},
	{"subnet", `network_id = $network; cidr = "2001:db8::/80"; ipv6_address_mode = "slaac"`, "Invalid CIDR"},
	{"subnet", `network_id = $network; cidr = "2001:db8::/64"; ipv6_address_mode = "slaac"; enable_dhcp = false`, "enable_dhcp"},
	{"subnet", `network_id = $network; cidr = "10.9.0.0/24"; host_routes = [{ destination = "::/0", next_hop = "fe80::1" }]`, "does not match the ip_version"},
	{"subnet", `network_id = $network; cidr = "10.9.0.0/24"; service_types = ["nova"]`, "valid device owner"},
	{"port", `network_id = $network; vnic_type = "fast"`, "fast is not in"},
	{"port", `network_id = $missing`, lookThere},
	{"port", `network_id = $network; fixed_ips = [{ subnet_id = $missing }]`, lookThere},
	{"port", `network_id = $network; security_group_ids = [$missing]`, lookThere},
	{"port", `network_id = $external`, "Use credentials of the project that owns"},
	{"port", `network_id = $network; mac_address = "fa:16:3e:00:00:01"; $brief`, "fa:16:3e:00:00:01 is in use"},
	{"router", `external_network = $missing`, lookThere},
	{"router_interface", `router_id = $missing; subnet_id = $twin`, lookThere},
	{"router_interface", `router_id = $router; port_id = $missing`, lookThere},
	{"router_interface", `router_id = $router; subnet_id = $twin`, "overlaps"},
	{"router_interface", `router_id = $bare; subnet_id = $subnet`, "attach a port with another address"},
	{"router_route", `router_id = $missing; destination = "10.9.0.0/24"; next_hop = "10.0.0.9"`, lookThere},
	{"router_route", `router_id = $router; destination = "10.9.0.0/24"; next_hop = "10.0.0.1"`, "the nexthop is used by router"},
	{"floating_ip", `external_network = $missing`, lookThere},
	{"floating_ip", `subnet_id = $missing`, lookThere},
	{"floating_ip_association", `floating_ip = $missing; port_id = $missing`, lookThere},
	{"security_group", `name = "default"`, `Cannot create security group "default" in GRA11: every project has a group of that name`},
	{"security_group_rule", `security_group_id = $missing; direction = "ingress"`, lookThere},
	{"security_group_rule", `security_group_id = $group; direction = "ingress"; remote_group_id = $missing`, lookThere},
	{"network_share", `network_id = $missing; target_project_id = $partner`, lookThere},
	{"network_share", `network_id = $foreign; target_project_id = $partner`, lookThere},
	{"network_share", `network_id = $external; target_project_id = $partner`, "Only its owner"},
	{"network_share", `network_id = $network; target_project_id = "*"`, "may not set `target_project_id` to this value"},
}

const lookThere = "Check that it exists in region GRA11"

func TestTheCloudsRefusalsNameTheCauseAndMakeNothing(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand, partner := c.Hand(GRA), c.Partner()
		subnet, router := hand.Subnet("a", "10.0.0.0/24"), hand.Create("routers", "").ID()
		hand.Attach(router, subnet.ID())
		hand.Create("ports", `"network_id": %q, "mac_address": "fa:16:3e:00:00:01"`, subnet.Text("network_id"))
		ids := map[string]string{
			"missing": "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d", "partner": partner.ProjectID, "foreign": partner.Hand(GRA).Create("networks", "").ID(),
			"network": subnet.Text("network_id"), "subnet": subnet.ID(), "twin": hand.Subnet("b", "10.0.0.0/24").ID(), "external": hand.External(),
			"router": router, "bare": hand.Create("routers", "").ID(), "group": hand.Create("security-groups", "").ID(),
		}
		var config strings.Builder
		for i, mistake := range mistakes {
			body := os.Expand(strings.ReplaceAll(mistake.body, "$brief", brief("create")), func(word string) string { return `"` + ids[word] + `"` })
			config.WriteString(Resource(mistake.kind, i, body))
		}
		before, w := hand.Census(), c.Workspace(config.String())
		refused := w.Apply().Exits(1)
		for i, mistake := range mistakes {
			Contains(t, refused.ErrorOf(mistake.kind, i), mistake.want)
		}
		Equal(t, "state", w.IDs(), nil)
		Equal(t, "objects", hand.Census(), before)
	})
}

func TestTheDefaultGroupImportsAndStays(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`resource "holdfast_security_group" "g" { name = "default" }`)
		w.Apply().Fails("Import it as GRA11/default")
		w.Import("holdfast_security_group.g", "GRA11/default").OK()
		w.Plan().Clean()
		w.Destroy().Fails("the project's default group", "state rm")
		Equal(t, "objects in the state", len(w.IDs()), 1)
	})
}

func TestARefusedUpdateNamesOnlyWhatIsInItsWay(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(RoutedNetwork+addressForPort+`resource "holdfast_security_group" "g" {
		  # group
		}`).Edit("# port", "security_group_ids = [holdfast_security_group.g.id]")
		w.Apply().OK()
		ids := w.IDs()
		refused := w.Copy(c).Edit(`external_network = "Ext-Net"`, brief("update"), "# group", "stateful = false\n"+brief("update")).Apply().
			Fails("Cannot update router", "floating IP "+w.State()["holdfast_floating_ip.f"].Text("ip_address"), "Cannot update security group", "- port "+ids["holdfast_port.p"])
		Lacks(t, refused.Errors, "the interface of router")
		w.Copy(c).Edit("# group", `name = "default"`).Apply().Fails("choose another name")
		w.Plan().Clean()
	})
}
