package ovh_test

import (
	"net/http"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestALaggingReplicaLosesAndDuplicatesNothing(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Lag(GRA, 10*time.Second, faultproxy.Always)
		c.Add(faultproxy.Rule{Pattern: "^POST", Fault: faultproxy.AfterCommit(faultproxy.Answer(http.StatusServiceUnavailable, "<h1>Unavailable</h1>"))})
		w := c.Workspace(In(CommonSite, GRA))
		w.Apply().OK()
		ids := w.IDs()
		w.Apply().OK().DoesNothing()
		Equal(t, "IDs", w.IDs(), ids)
		Equal(t, "objects", c.Hand(GRA).Census(), siteCensus)
		w.Destroy().OK()
		Equal(t, "objects left", c.Hand(GRA).Census(), nil)
	})
}

func TestABadBackEndLosesNothing(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(In(CommonSite, GRA))
		w.Converge()
		ids := w.IDs()
		time.Sleep(time.Hour)
		routes := "/1.0/cloud/project/" + c.ProjectID + "/region/GRA11/"
		for _, balancer := range []faultproxy.Balancer{
			faultproxy.InTurn(2), faultproxy.Randomly(2, 1), faultproxy.Randomly(5, 1), faultproxy.ByPathHash(3, 1),
			faultproxy.ByPrefix(routes + "gateway"), faultproxy.ByPrefix(routes + "floatingip"), faultproxy.ByPrefix(routes + "network/"),
		} {
			c.BadBackEnd(GRA, SBG, balancer)
			w.Apply("-refresh-only").OK()
			Equal(t, "the bad back end was in use", c.Heal() > 0, true)
			Equal(t, "IDs", w.IDs(), ids)
		}
		w.Plan().Clean()
	})
}

func TestADeleteTakesNothingOfOthersAlong(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := c.Hand(GRA)
		w := c.Workspace(`resource "holdfast_network" "n" {}
			resource "holdfast_security_group" "g" {}`)
		w.Converge()
		subnet := hand.Create("subnets", `"network_id": %q, "cidr": "10.0.0.0/24", "ip_version": 4`, w.IDs()["holdfast_network.n"]).ID()
		rule := hand.Create("security-group-rules", `"security_group_id": %q, "direction": "ingress", "remote_group_id": %q`,
			hand.Create("security-groups", `"name": "theirs"`).ID(), w.IDs()[group]).ID()
		for _, omit := range [][]string{nil, {"subnetIds"}} {
			c.Fake.SetQuirks(fakecloud.Quirks{Omit: omit})
			w.Destroy().Fails("would delete other objects", subnet, rule)
		}
		Equal(t, "DELETEs", Sent(c.Drain(), http.MethodDelete, ""), nil)
	})
}

func TestASubnetInTheWrongRegionIsToldWhereItsNetworkIs(t *testing.T) {
	inprocess.OVH(t, func(_ *testing.T, c *inprocess.Cloud) {
		c.Workspace(`resource "holdfast_subnet" "s" {
			  network_id = %q
			  cidr       = "10.0.0.0/24"
			}`, c.Hand(SBG).Create("networks", `"name": "n"`).ID()).Apply().Fails("its network is in region SBG7")
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`resource "holdfast_network" "n" {}`)
		for _, run := range [][]string{nil, {"-destroy"}} {
			var times []time.Time
			c.Add(faultproxy.Rule{Pattern: "^(POST|DELETE)", Fault: faultproxy.ByTurn(func(turn int) faultproxy.Fault {
				if times = append(times, time.Now()); turn == 1 {
					return faultproxy.Answer(http.StatusTooManyRequests, `{"message": "Slow down"}`, "Retry-After", "20")
				}
				return nil
			})})
			w.Apply(run...).OK()
			Equal(t, "writes", c.Heal(), 2)
			Equal(t, "a pause of 20 s", times[1].Sub(times[0]) >= 20*time.Second, true)
		}
	})
}

func TestAnInterfaceHandedToAnotherAddressIsNotDeletedAgain(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(In(CommonSite, GRA))
		w.Converge()
		// The read that awaits the delete arrives only after the new address has attached the subnet.
		c.Add(faultproxy.Rule{Pattern: "^DELETE", Times: 1, Fault: faultproxy.After(func() {
			c.Add(faultproxy.Rule{Pattern: "^GET .*/gateway/", Times: 1, Fault: faultproxy.Delay(10 * time.Second)})
		})})
		c.Drain()
		w.Edit(`"holdfast_router_interface" "GRA11"`, `"holdfast_router_interface" "renamed"`).Converge()
		Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "")), 1)
	})
}
