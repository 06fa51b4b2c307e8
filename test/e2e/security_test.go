package e2e

import (
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestClusterExample(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	reserved := hand.Create("floatingips", `"floating_network_id": %q`, hand.External())
	w := c.Example("cluster").With("TF_VAR_api_address=" + reserved.Text("floating_ip_address"))
	Lacks(t, w.Read("main.tf"), "depends_on")
	w.Converge().Quiet()
	Equal(t, "objects", hand.Census(), map[string]int{
		"networks": 1, "subnets": 2, "ports": 14, "routers": 1, "floatingips": 3, "security-groups": 3, "security-group-rules": 21,
	})

	ids := w.IDs()
	for address, id := range ids {
		ids[address] = "GRA11/" + id
	}
	imported := c.Example("cluster").With(w.Env...)
	imported.Write("imports.tf", Imports(ids))
	imported.Converge().Quiet().Only("import")
	imported.Edit("delete_default_rules = true", "delete_default_rules = false").Plan().Clean()

	w.Destroy().OK()
	Equal(t, "objects left", hand.Census(), map[string]int{"floatingips": 1})
}

const groupAndRule = `
resource "holdfast_security_group" "g" {
  name = "g"
  # group
}
resource "holdfast_security_group_rule" "r" {
  for_each          = var.rules
  security_group_id = holdfast_security_group.g.id
  direction         = "ingress"
  ethertype         = each.value.ethertype
  protocol          = each.value.protocol
  port_range_min    = each.value.min
  port_range_max    = each.value.max
  remote_ip_prefix  = each.value.prefix
}
variable "rules" {
  type = map(object({ ethertype = optional(string), protocol = optional(string), min = optional(number), max = optional(number), prefix = optional(string) }))
  default = {
    ssh   = { protocol = "tcp", min = 22, max = 22 }
    udp   = { protocol = "17", prefix = "0.0.0.0/0" }
    six   = { ethertype = "IPv6", protocol = "icmp" }
    reply = { protocol = "icmp", min = 0, max = 0 }
  }
}
`

func TestRuleSpellings(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(groupAndRule)
	w.Converge()
	ids := w.IDs()
	Equal(t, "ICMP type", c.Hand(GRA).Get("security-group-rules/"+ids[`holdfast_security_group_rule.r["reply"]`]).Text("port_range_min"), "0")

	w.Edit(`protocol = "tcp"`, `protocol = "6", prefix = "0.0.0.0/0"`, `"17", prefix = "0.0.0.0/0"`, `"UDP", min = 1, max = 65535`,
		`ethertype = "IPv6", protocol = "icmp"`, `prefix = "::/0", protocol = "ipv6-icmp"`).Plan().Clean()
	w.Edit("# group", "delete_default_rules = true").Plan().Clean()
	w.Copy(c).Edit("min = 0, max = 0", "min = 0").Plan().Does(`holdfast_security_group_rule.r["reply"]`, "replace")
	w.Copy(c).Edit(", min = 0, max = 0", "").Plan().Does(`holdfast_security_group_rule.r["reply"]`, "replace")

	w.Edit("    reply =", "    again = { protocol = \"TCP\", min = 22, max = 22 }\n    reply =").Apply().
		Fails("it exists already", `id = "GRA11/`+ids[`holdfast_security_group_rule.r["ssh"]`]+`"`)
	Equal(t, "IDs", w.IDs(), ids)
}

func TestRulesAddedByHand(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	w := c.Workspace(groupAndRule)
	w.Apply().OK()
	group := w.IDs()["holdfast_security_group.g"]
	add := func(port int) string {
		return hand.Create("security-group-rules", `"security_group_id": %q, "direction": "ingress", "protocol": "tcp", "port_range_min": %d, "port_range_max": %[2]d`, group, port).ID()
	}
	stray, kept := add(3389), add(443)
	w.Apply().OK().DoesNothing().Warns("added outside Holdfast", stray+": ingress tcp 3389 0.0.0.0/0", "remove_unmanaged_rules")
	Equal(t, "rules", hand.Census()["security-group-rules"], 8)

	// One of the two is taken into the configuration, and must survive the other's removal.
	w.Edit("    reply =", "    https = { protocol = \"tcp\", min = 443, max = 443 }\n    reply =")
	w.Import(`holdfast_security_group_rule.r["https"]`, kept).OK()
	w.Edit("# group", "remove_unmanaged_rules = true").Converge().
		Does("holdfast_security_group.g", "update", `holdfast_security_group_rule.r["https"]`, "replace")
	rules := hand.Get("security-groups/" + group).Text("security_group_rules")
	Contains(t, rules, `"port_range_min":443`, `"port_range_min":22`, `"direction":"egress"`)
	Lacks(t, rules, stray)
}
