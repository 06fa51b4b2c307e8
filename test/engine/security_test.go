package engine

import (
	"net/http"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const groupAndRule = `
resource "holdfast_security_group" "g" {
  name = "g"
  # group
}
resource "holdfast_security_group_rule" "r" {
  for_each          = local.rules
  security_group_id = holdfast_security_group.g.id
  direction         = "ingress"
  ethertype         = try(each.value.ethertype, null)
  protocol          = each.value.protocol
  port_range_min    = try(each.value.min, null)
  port_range_max    = try(each.value.max, null)
  remote_ip_prefix  = try(each.value.prefix, null)
}
locals {
  rules = {
    ssh   = { protocol = "tcp", min = 22, max = 22 }
    udp   = { protocol = "17", prefix = "0.0.0.0/0" }
    six   = { ethertype = "IPv6", protocol = "icmp" }
    reply = { protocol = "icmp", min = 0, max = 0 }
  }
}
`

func TestRuleSpellings(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(groupAndRule)
		w.Converge()
		ids := w.IDs()
		Equal(t, "ICMP type", c.Hand(GRA).Get("security-group-rules/"+ids[`holdfast_security_group_rule.r["reply"]`]).Text("port_range_min"), "0")

		w.Edit(`protocol = "tcp"`, `protocol = "6", prefix = "0.0.0.0/0"`, `"17", prefix = "0.0.0.0/0"`, `"UDP", min = 1, max = 65535`,
			`ethertype = "IPv6", protocol = "icmp"`, `prefix = "::/0", protocol = "ipv6-icmp"`).Plan().Clean()
		w.Copy(c).Edit("min = 0, max = 0", "min = 0").Plan().Does(`holdfast_security_group_rule.r["reply"]`, "replace")
		w.Copy(c).Edit(", min = 0, max = 0", "").Plan().Does(`holdfast_security_group_rule.r["reply"]`, "replace")

		w.Edit("    reply =", "    again = { protocol = \"TCP\", min = 22, max = 22 }\n    reply =").Apply().
			Fails("it exists already", `id = "GRA11/`+ids[`holdfast_security_group_rule.r["ssh"]`]+`"`)
		Equal(t, "IDs", w.IDs(), ids)
	})
}

func TestRulesAddedByHand(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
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
	})
}

func TestRulesAreReadWithTheirGroup(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(groupAndRule)
		w.Apply().OK()
		c.Drain()
		w.Plan().Clean()
		Equal(t, "reads of rules", Sent(c.Drain(), http.MethodGet, "/security-group-rules"), nil)

		// A group proves presence only, so a rule that it lacks is asked for by itself.
		const ssh = `holdfast_security_group_rule.r["ssh"]`
		c.Add(faultproxy.Rule{Pattern: "GET /v2.0/security-groups", Fault: faultproxy.Replace(w.IDs()[ssh], "00000000-0000-0000-0000-000000000000")})
		w.Plan().Clean()
		Equal(t, "reads of the rule that its group lacks", len(Sent(c.Drain(), http.MethodGet, w.IDs()[ssh])), 1)
		c.Heal()
		c.Hand(GRA).Delete("security-group-rules/" + w.IDs()[ssh])
		w.Plan().Does(ssh, "create")
	})
}

func TestAnotherProjectsRuleIsNotFoundThroughItsSharedGroup(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		partner := c.Partner().Hand(GRA)
		group := partner.Create("security-groups", `"name": "theirs"`)
		partner.Create("rbac-policies", `"object_type": "security_group", "object_id": %q, "action": "access_as_shared", "target_tenant": %q`, group.ID(), c.ProjectID)
		w := c.Workspace(`data "holdfast_security_group" "g" { filter = { id = %q } }
			data "holdfast_security_group_rule" "r" {
			  filter = { id = %q }
			  # order
			}`, group.ID(), group.Text("security_group_rules.0.id"))
		const hidden = "an object that this project may not see"
		w.Plan().Fails(hidden)
		w.Edit("# order", "depends_on = [data.holdfast_security_group.g]").Plan().Fails(hidden)
	})
}
