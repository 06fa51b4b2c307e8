package engine

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestPortSecurityGroupsLeaveOtherGroupsAlone(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		group := func() string { return hand.Create("security-groups", `"name": "g"`).ID() }
		first, late, a, b := group(), group(), group(), group()
		port := hand.Create("ports", `"network_id": %q, "security_groups": [%q]`, hand.Subnet("s", "10.0.0.0/24").Text("network_id"), first).ID()
		has := func(groups ...string) {
			t.Helper()
			var got []string
			Must(t, json.Unmarshal([]byte(hand.Get("ports/"+port).Text("security_groups")), &got))
			Equal(t, "the port's groups", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(groups)))
		}
		// Its owner adds a group between our read and our write.
		c.Add(faultproxy.Rule{Pattern: "PUT /v2.0/ports/", Times: 1, Fault: faultproxy.Before(func(*http.Request) {
			hand.Update("ports/"+port, `"security_groups": [%q, %q]`, first, late)
		})})
		w := c.Workspace(`resource "holdfast_port_security_groups" "g" {
			  port_id            = %q
			  security_group_ids = [%q]
			  # enforce
			}`, port, a)
		w.Converge().Quiet()
		has(first, late, a)
		w.Edit(a, b).Converge().Quiet()
		has(first, late, b)
		w.Destroy().OK()
		has(first, late)
		w.Apply().OK()
		w.Edit("# enforce", "enforce = true").Converge().Quiet()
		has(b)
	})
}

func TestWhatGoesWithAnExtendedKindIsNamedFirst(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
		w := asAdmin(c, ExtendedSite)
		w.Apply().OK()
		ids, forgotten := w.IDs(), []string{"port_forwarding", "qos_dscp_marking_rule", "network_segment", "share"}
		for _, kind := range forgotten {
			w.Forget(extendedAddress(kind))
		}
		refused := w.Destroy().Fails("would delete other objects along with it")
		for _, kind := range forgotten {
			refused.Fails(ids[extendedAddress(kind)])
		}
		left := extendedCensus(c)
		Equal(t, "what another state holds", []int{left["children"], left["further segments"], left["rbac-policies"]}, []int{2, 1, 1})
	})
}

func TestFaultyExtendedKindsAreRefusedAtPlan(t *testing.T) {
	inprocess.Fake(t, without(), func(_ *testing.T, c *inprocess.Cloud) {
		for _, fault := range []struct{ kind, old, faulty, want string }{
			{"address_scope", `name = "x"`, "", "needs a name"},
			{"address_group", "192.0.2.7/24", "192.0.2.7", "is not a CIDR"},
			{"subnet_pool", "10.9.0.0/24", "2001:db8::/48", "mix IPv4 and IPv6"},
			{"subnet_pool", "= 26", "= 26\nmax_prefixlen = 24", "out of order"},
			{"trunk", "10 }", `10 }, { port_id = "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d", segmentation_id = 10 }`, "Two ports have VLAN 10"},
			{"share", `"other"`, "\"other\"\naction = \"access_as_external\"", "Only a network can be external"},
		} {
			c.Workspace("%s", alone(fault.kind)).Edit(fault.old, fault.faulty).Plan().Fails(fault.want)
		}
	})
}
