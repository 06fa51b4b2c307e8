package faultproxy_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// throughProxy is a hand whose requests meet the faults.
func throughProxy(t *testing.T, c *inprocess.Cloud) Hand {
	return NewHand(t, c.Proxy, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/neutron/" + GRA + r.URL.Path
		c.ServeHTTP(w, r)
	}), c.Account)
}

func TestAReplicaShowsThePast(t *testing.T) {
	const lag = 30 * time.Second
	for name, start := range map[string]func(*inprocess.Cloud){
		"as the testbed copies it": func(c *inprocess.Cloud) { c.Lag(GRA, lag, faultproxy.Always) },
		"copied by listing": func(c *inprocess.Cloud) {
			c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Replica(lag, faultproxy.Always, faultproxy.FreezeByListing)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
				hand := throughProxy(t, c)
				renamed, deleted := hand.Create("networks", `"name": "old"`), hand.Create("networks", `"name": "old"`)
				start(c)
				hand.Update("networks/"+renamed.ID(), `"name": "new"`)
				hand.Delete("networks/" + deleted.ID())
				created := hand.Create("networks", `"name": "new"`)
				named := func(name string) int { return len(hand.Do(http.MethodGet, "networks?name="+name, "").List("networks")) }

				_, denial := hand.Try(http.MethodGet, "networks/"+created.ID(), "")
				Equal(t, "the denial", denial.Text("NeutronError.type"), "NetworkNotFound")
				Equal(t, "revision", hand.Get("networks/"+renamed.ID()).Text("revision_number"), renamed.Text("revision_number"))
				Equal(t, "the deleted network", hand.Get("networks/"+deleted.ID()).ID(), deleted.ID())
				Equal(t, "old and new names", []int{named("old"), named("new")}, []int{2, 0})
				time.Sleep(lag)
				Equal(t, "old and new names", []int{named("old"), named("new")}, []int{0, 2})
			})
		})
	}
}

func TestABadBackEndGetsItsShare(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		hand := throughProxy(t, c)
		path := "networks/" + hand.Create("networks", "").ID()
		denials := func(balancer faultproxy.Balancer) (n int) {
			defer c.Heal()
			c.BadBackEnd(GRA, SBG, balancer)
			for range 12 {
				if status, _ := hand.Try(http.MethodGet, path, ""); status == http.StatusNotFound {
					n++
				}
			}
			return n
		}
		Equal(t, "in turn", denials(faultproxy.InTurn(3)), 4)
		Equal(t, "whether only some are denied at random", denials(faultproxy.Randomly(2, 1))%12 != 0, true)
		Equal(t, "whether all or none are denied by hash", denials(faultproxy.ByPathHash(2, 1))%12, 0)
		Equal(t, "by prefix", []int{denials(faultproxy.ByPrefix("/v2.0/networks")), denials(faultproxy.ByPrefix("/v2.0/ports"))}, []int{12, 0})
	})
}

func TestBothFaultsWorkOnOVH(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		send := func(method, path string) int {
			request := httptest.NewRequestWithContext(t.Context(), method, "/1.0/cloud/project/"+c.ProjectID+"/region/"+GRA+path, nil)
			request.Header.Set("Authorization", "Bearer "+fakecloud.AccessToken)
			recorder := httptest.NewRecorder()
			c.ServeHTTP(recorder, request)
			return recorder.Code
		}
		path := "/network/" + c.Hand(GRA).Create("networks", "").ID()
		c.BadBackEnd(GRA, SBG, faultproxy.InTurn(2))
		Equal(t, "answers", []int{send(http.MethodGet, path), send(http.MethodGet, path)}, []int{404, 200})
		c.Heal()
		c.Lag(GRA, time.Minute, faultproxy.InTurn(2))
		Equal(t, "answers", []int{send(http.MethodDelete, path), send(http.MethodGet, path), send(http.MethodGet, path)}, []int{200, 200, 404})
	})
}
