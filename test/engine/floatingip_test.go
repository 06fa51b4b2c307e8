package engine

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// Neutron binds a floating IP again at each update, and the end of a create is one.
func TestAFloatingIPStaysOnOneOfAPortsAddresses(t *testing.T) {
	inprocess.EachDriver(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(RoutedNetwork+addressForPort).Edit(
			"# port", `fixed_ips = [{ ip_address = "10.0.0.20" }, { ip_address = "10.0.0.21" }]`,
			"# address", `fixed_ip = "10.0.0.21"`+"\n"+`description = "first"`)
		shows := func(description string) {
			t.Helper()
			w.Converge().Quiet()
			ip := c.Hand(GRA).Get("floatingips/" + w.IDs()["holdfast_floating_ip.f"])
			Equal(t, "the floating IP", []string{ip.Text("description"), ip.Text("fixed_ip_address")}, []string{description, "10.0.0.21"})
		}
		shows("first")
		w.Edit("first", "second")
		shows("second")

		c.Add(faultproxy.Rule{Pattern: "^PUT ", Fault: faultproxy.NeutronError(http.StatusBadRequest, "BadRequest", "No.")})
		c.Drain()
		w.Edit("second", "third").Apply().Fails("No.")
		Equal(t, "the writes after another refusal", len(Sent(c.Drain(), "WRITE", "")), 1)
	})
}

// Neutron 21 drops the policy at any update that does not repeat it. This one is an admin's, which the project cannot see.
func TestAFloatingIPKeepsItsQoSPolicy(t *testing.T) {
	inprocess.EachDriver(t, func(t *testing.T, c *inprocess.Cloud) {
		const config = RoutedNetwork + `
			resource "holdfast_port" "p" { network_id = holdfast_subnet.s.network_id }
			resource "holdfast_floating_ip" "f" { description = "first" }
			`
		const association = `
			resource "holdfast_floating_ip_association" "a" {
			  floating_ip = holdfast_floating_ip.f.id
			  port_id     = holdfast_port.p.id
			}`
		w, admin := c.Workspace(config), c.Admin().Hand(GRA)
		w.Apply().OK()
		ip, policy := "floatingips/"+w.IDs()["holdfast_floating_ip.f"], admin.Create("qos/policies", `"name": "slow"`).ID()
		admin.Update(ip, `"qos_policy_id": %q`, policy)

		keeps := func(after string) {
			t.Helper()
			w.Apply().OK()
			Equal(t, "the policy after "+after, admin.Get(ip).Text("qos_policy_id"), policy)
		}
		w.Configure(config + association)
		keeps("a binding")
		w.Configure(config)
		keeps("its end")
		w.Edit("first", "second")
		keeps("a new description")
		c.Drain()
		w.Configure(strings.Replace(config, `{ description = "first" }`, "{\ndescription = \"second\"\ntags = [\"edge\"]\n}", 1))
		keeps("a new tag")
		Equal(t, "the writes for a tag", len(Sent(c.Drain(), "WRITE", "")), 1)
	})
}
