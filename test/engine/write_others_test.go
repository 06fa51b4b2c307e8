package engine

import (
	"cmp"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestADeleteTakesNothingOfOthersAlong(t *testing.T) {
	const quick = `{ timeouts = { delete = "10s" } }`
	group, network := `resource "holdfast_security_group" "n" `+quick, Edited(t, SmallNetwork, `{ name = "n" }`, quick)
	for name, c := range map[string]struct{ ours, theirs, named string }{
		"a subnet":            {network, Resource("subnet", 0, `network_id = %q; name = "theirs"; cidr = "10.1.0.0/24"`), `("theirs"), 10.1.0.0/24`},
		"a share":             {network, Resource("network_share", 0, `network_id = %q; target_project_id = "other"`), "with project other"},
		"a rule in the group": {group, Resource("security_group_rule", 0, `security_group_id = %q; direction = "ingress"; protocol = "udp"`), "ingress udp"},
		"a rule that names it": {group, Resource("security_group", 0, "") +
			Resource("security_group_rule", 0, `security_group_id = holdfast_security_group.r0.id; remote_group_id = %q; direction = "ingress"; protocol = "tcp"`), "ingress tcp"},
	} {
		t.Run(name, func(t *testing.T) {
			inprocess.Neutron(t, func(t *testing.T, cloud *inprocess.Cloud) {
				ours := cloud.Workspace(c.ours)
				ours.Apply().OK()
				theirs := cloud.Workspace(c.theirs, cmp.Or(ours.IDs()["holdfast_network.n"], ours.IDs()["holdfast_security_group.n"]))
				theirs.Apply().OK()

				ours.Destroy().Fails("would delete other objects along with it", c.named)
				theirs.Plan().Clean()
				theirs.Destroy().OK()
				ours.Destroy().OK()
				Equal(t, "objects left", cloud.Hand(GRA).Census(), nil)
			})
		})
	}
}

func TestATagThatAnotherWriterAddsMeanwhileStays(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`resource "holdfast_network" "n" { tags = ["old", "kept", "case"] }`)
		w.Apply().OK()
		hand, network := c.Hand(GRA), "networks/"+w.IDs()["holdfast_network.n"]
		c.Add(faultproxy.Rule{Pattern: "^(PUT|DELETE) .*/tags", Times: 1, Fault: faultproxy.Before(func(*http.Request) { hand.Do(http.MethodPut, network+"/tags/theirs", "") })})
		w.Edit(`"old"`, `"v1.2 = 50%?"`, `"case"`, `"CASE"`).Converge()
		Equal(t, "tags", w.Copy(c).State()["holdfast_network.n"].Text("tags"), `["CASE","kept","v1.2 = 50%?"]`)
		Contains(t, hand.Get(network).Text("tags"), `"theirs"`, `"CASE"`, `"v1.2 = 50%?"`)

		// These go in the whole list, as the single-tag calls would mangle them.
		w.Edit(`"kept"`, `"a/b", "a.json", "é"`).Converge()
		Contains(t, hand.Get(network).Text("tags"), `"theirs"`, `"a/b"`, `"a.json"`, `"é"`)
	})
}

func TestATargetInAnotherRegionIsNamed(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(SmallNetwork).Edit(`{ name = "n" }`, `{ region = "SBG7" }`)
		const hint = `its network is in region SBG7`
		w.Apply().Fails(hint, `region = "SBG7"`)
		w.Plan().Fails(hint)
		c.Workspace(Resource("port", 0, "network_id = %q"), w.IDs()["holdfast_network.n"]).Apply().Fails(hint)
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		for _, open := range []func(*testing.T, inprocess.Story){inprocess.OVH, func(t *testing.T, story inprocess.Story) { inprocess.Fake(t, without(), story) }} {
			t.Run(http.StatusText(status), func(t *testing.T) {
				open(t, func(t *testing.T, c *inprocess.Cloud) {
					w := c.Workspace(SmallNetwork)
					for method, run := range map[string]func(){"POST": func() { w.Converge() }, "DELETE": func() { w.Apply().OK(); w.Destroy().OK() }} {
						var until atomic.Pointer[time.Time]
						c.Add(faultproxy.Rule{Pattern: "^" + method + " .*(subnet)", Times: 1, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
							until.Store(new(time.Now().Add(50 * time.Second)))
							faultproxy.Answer(status, "<h1>Later</h1>", "Retry-After", "50")(w, r, next)
						}})
						c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Before(func(r *http.Request) {
							if end := until.Load(); end != nil && time.Now().Before(*end) {
								t.Errorf("%s %s went out inside the pause", r.Method, r.URL.Path)
							}
						})})
						run()
						Equal(t, "whether the pause was asked for", until.Load() != nil, true)
						c.Heal()
						w.Destroy().OK()
					}
				})
			})
		}
	}
}

func TestRetryAfterEndsWithTheOperationsTimeout(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
		c.Add(faultproxy.Rule{Pattern: "POST /v2.0/networks", Fault: faultproxy.Answer(http.StatusTooManyRequests, "", "Retry-After", "20")})
		c.Workspace(`resource "holdfast_network" "n" { %s }`, brief("create")).Apply().Fails("429")
		Equal(t, "POSTs in 45 seconds", c.Heal(), 3)
	})
}
