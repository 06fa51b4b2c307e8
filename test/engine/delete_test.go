package engine

import (
	"net/http"
	"sync/atomic"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestDeletingASubnetInUse(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(SmallNetwork).Edit("# subnet", brief("delete"))
		w.Apply().OK()
		ids := w.IDs()
		port := hand.Create("ports", `"network_id": %q, "device_owner": "compute:nova", "device_id": "server-7"`, ids["holdfast_network.n"]).ID()
		w.Copy(c).Edit("10.0.0.0/24", "10.7.0.0/24").Apply().Fails("it is in use", port, "owner compute:nova, device server-7")
		hand.Get("ports/" + port)

		w.Edit(brief("delete"), "").Apply().OK()
		c.Drain()
		c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Fault: faultproxy.NeutronError(http.StatusBadRequest, "InvalidInput", "No.")})
		w.Destroy().Fails("No.")
		Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "")), 1)
		Equal(t, "IDs", w.IDs(), ids)

		// Two refusals as a 400 and two real ones, and then the port goes.
		c.Heal()
		var refusals atomic.Int64
		c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Fault: faultproxy.Before(func(*http.Request) {
			if refusals.Add(1) == 3 {
				hand.Try(http.MethodDelete, "ports/"+port, "")
			}
		})})
		c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Times: 2, Fault: faultproxy.NeutronError(http.StatusBadRequest, "BadRequest", "One or more ports have an IP allocation from this subnet.")})
		w.Destroy().OK()
		Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "subnets")), 5)
		Equal(t, "objects left", hand.Census(), nil)
	})
}

func TestDetachingUnderARoute(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(RoutedNetwork).Edit("# interface", brief("delete"))
		w.Apply().OK()
		router := w.IDs()["holdfast_router.r"]
		hand.Attach(router, hand.Subnet("other", "10.1.0.0/24").ID())
		hand.Route("add", router, "10.8.0.0/16", "10.0.0.8")
		hand.Route("add", router, "10.9.0.0/16", "10.1.0.9")

		failed := w.Apply("-destroy", "-target=holdfast_router_interface.i").Fails("route to 10.8.0.0/16 via 10.0.0.8", "force_destroy")
		Lacks(t, failed.Errors, "10.9.0.0/16")
		w.Edit(brief("delete"), "force_destroy = true").Apply().OK()
		w.Apply("-destroy", "-target=holdfast_router_interface.i").OK()
		Equal(t, "routes", hand.Get("routers/"+router).Text("routes"), `[{"destination":"10.9.0.0/16","nexthop":"10.1.0.9"}]`)
	})
}

func TestDeletingAGroupInUseNamesThePorts(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(`resource "holdfast_security_group" "g" { %s }`, brief("delete"))
		w.Apply().OK()
		ids := w.IDs()
		port := hand.Create("ports", `"name": "db", "network_id": %q, "security_groups": [%q]`, hand.Create("networks", "").ID(), ids["holdfast_security_group.g"])
		w.Destroy().Fails("in use", port.ID()+` ("db")`)
		Equal(t, "IDs", w.IDs(), ids)
	})
}
