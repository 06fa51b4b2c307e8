package engine

import (
	"testing"

	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestOneApplyRepairsDrift(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(In(NeutronSite, SBG))
		w.Apply().OK()
		hand, ids := c.Hand(SBG), w.IDs()
		id := func(kind string) string { return ids["holdfast_"+kind+".SBG7"] }

		hand.Update("networks/"+id("network"), `"name": "changed"`)
		hand.Update("subnets/"+id("subnet"), `"dns_nameservers": ["1.1.1.1", "9.9.9.9"]`)
		hand.Update("security-groups/"+id("security_group"), `"name": "changed"`)
		hand.Update("ports/"+id("port"), `"security_groups": []`)
		hand.Update("rbac-policies/"+id("network_share"), `"target_tenant": "someone"`)
		hand.Update("floatingips/"+id("floating_ip"), `"port_id": null, "description": "changed"`)
		hand.Update("floatingips/"+ids["holdfast_floating_ip.SBG7_b"], `"port_id": null`)
		hand.Update("routers/"+id("router"), `"external_gateway_info": {}`)
		hand.Route("remove", id("router"), "10.9.0.0/24", "10.1.0.9")
		hand.Detach(id("router"), ids["holdfast_subnet.SBG7_v6"])
		hand.Delete("security-group-rules/" + id("security_group_rule"))
		w.Converge().Does(
			"holdfast_network.SBG7", "update", "holdfast_subnet.SBG7", "update", "holdfast_security_group.SBG7", "update",
			"holdfast_port.SBG7", "update", "holdfast_network_share.SBG7", "update", "holdfast_floating_ip.SBG7", "update",
			"holdfast_floating_ip.SBG7_b", "update", "holdfast_router.SBG7", "update", "holdfast_router_route.SBG7", "create",
			"holdfast_floating_ip_association.SBG7", "create", "holdfast_router_interface.SBG7_v6", "create", "holdfast_security_group_rule.SBG7", "create")

		// Everything goes, down to the project's last object; the network takes its subnets along.
		for _, ip := range hand.Own("floatingips") {
			hand.Delete("floatingips/" + ip.ID())
		}
		hand.Route("remove", id("router"), "10.9.0.0/24", "10.1.0.9")
		hand.Detach(id("router"), id("subnet"))
		hand.Detach(id("router"), ids["holdfast_subnet.SBG7_v6"])
		for _, path := range []string{
			"ports/" + id("port"), "ports/" + ids["holdfast_port.SBG7_b"], "routers/" + id("router"), "security-groups/" + id("security_group"), "networks/" + id("network"),
		} {
			hand.Delete(path)
		}
		Equal(t, "objects left", hand.Census(), nil)
		Equal(t, "creates", len(w.Converge().Quiet().Only("create").Actions), len(ids))
		Equal(t, "objects", hand.Census(), NeutronCensus)
	})
}
