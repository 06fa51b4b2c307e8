package engine

import (
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestMalformedInputShowsTheAcceptedForms(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
		const id = `"3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"`
		const subnet, rule = `network_id = ` + id + `; cidr = "10.0.0.0/24"; `, `security_group_id = ` + id + `; direction = "ingress"; `
		cases := []struct{ kind, body, want string }{
			{"subnet", `network_id = "web"; cidr = "10.0.0.0/24"`, "is not a UUID such as 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d, or an OVHcloud network ID such as pn-48275_12"},
			{"subnet", `network_id = ` + id + `; cidr = "10.0.0.0"`, "is not a CIDR such as 10.0.0.0/24 or 2001:db8::/64"},
			{"subnet", `network_id = ` + id, "Set cidr"},
			{"subnet", subnet + `gateway_ip = "10.0.0.256"`, "is not an IP address such as 10.0.0.1"},
			{"subnet", subnet + `gateway_ip = "10.0.0.1"; enable_gateway = false`, "enable_gateway is false"},
			{"subnet", subnet + `dns_nameservers = ["::1", "0::1"]`, "is there twice"},
			{"subnet", subnet + `dns_nameservers = [null]`, "Element 0 is null"},
			{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9", end = "10.0.1.9"}]`, "leaves the subnet 10.0.0.0/24"},
			{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9", end = "10.0.0.20"}, {start = "10.0.0.20", end = "10.0.0.30"}]`, "overlap"},
			{"subnet", subnet + `host_routes = [{destination = "default", next_hop = "10.0.0.1"}]`, `In element 0, destination: "default" is not a CIDR`},
			{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9"}]`, "Element 0 needs end"},
			{"network", `tags = ["a,b"]`, "without a comma"},
			{"network", `tags = ["a", "A"]`, "is there twice"},
			{"network", `name = "` + strings.Repeat("x", 256) + `"`, "at most 255 characters"},
			{"network", `vlan_id = 5000`, "between 0 and 4095"},
			{"port", `network_id = ` + id + `; mac_address = "fa:16"`, "a MAC address such as"},
			{"port", `network_id = ` + id + `; fixed_ips = [{}]`, "needs subnet_id, ip_address or both"},
			{"router", `gateway_size = "huge"; external_network = "Ext-Net"`, "one of s, m, l"},
			{"router_interface", `router_id = ` + id, "Set subnet_id or port_id"},
			{"router_route", `router_id = ` + id + `; destination = "::/0"; next_hop = "10.0.0.1"`, "not of the same IP version"},
			{"floating_ip_association", `floating_ip = "ingress"; port_id = ` + id, "is not an IP address such as 10.0.0.1 or 2001:db8::1, or a UUID"},
			{"security_group_rule", rule + `protocol = "ssh"`, "a protocol's name such as tcp"},
			{"security_group_rule", rule + `protocol = "tcp"; port_range_min = 22`, "Set both ends"},
			{"existing_network", `filter = { id = "web" }`, "is not a UUID"},
			{"subnet", subnet + `gateway_ip = "192.168.0.1"`, ""}, // Neutron accepts it
		}
		var config strings.Builder
		for i, bad := range cases {
			config.WriteString(Resource(bad.kind, i, bad.body))
		}
		refused := c.Workspace(config.String()).Plan().Exits(1)
		for i, bad := range cases {
			message := refused.ErrorOf(bad.kind, i)
			Equal(t, "whether "+bad.body+" is refused", message != "", bad.want != "")
			Contains(t, message, bad.want)
		}
		Equal(t, "requests", c.Drain(), nil)
	})
}
