package contract

import (
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestServersAndLoadBalancersOwnPorts(t *testing.T) {
	t.Parallel()
	c := WithNeighbours(t)
	hand, others := c.Hand(GRA), c.Neighbours(GRA)
	subnet := hand.Subnet("site", "10.0.0.0/24")
	given := hand.Create("ports", `"network_id": %q`, subnet.Text("network_id")).ID()
	own := others.Server("own", `"uuid": %q`, subnet.Text("network_id")).ID()
	borrower := others.Server("borrower", `"port": %q`, given).ID()
	balancer := others.LoadBalancer("front", subnet.ID()).ID()
	owners := func() map[string]string {
		found := map[string]string{}
		for _, port := range hand.Own("ports") {
			found[port.Text("device_id")] = port.Text("device_owner")
		}
		return found
	}
	Equal(t, "devices", owners(), map[string]string{own: "compute:nova", borrower: "compute:nova", "lb-" + balancer: "Octavia"})

	others.Delete(fakecloud.Nova, "servers/"+own)
	others.Delete(fakecloud.Nova, "servers/"+borrower)
	others.Delete(fakecloud.Octavia, "lbaas/loadbalancers/"+balancer)
	Equal(t, "devices afterwards", owners(), map[string]string{"": ""})
}
