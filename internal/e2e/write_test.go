package e2e

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"terraform-provider-holdfast/internal/faultproxy"
	. "terraform-provider-holdfast/internal/testbed"
)

const creates = `POST /v2.0/|PUT .*/add_`

func TestLostRepliesLeaveExactlyOneObject(t *testing.T) {
	c := newCloud(t)
	lose := faultproxy.AfterCommit(faultproxy.Reset)
	c.Add(faultproxy.Rule{Pattern: creates, Fault: lose})
	c.Add(faultproxy.Rule{Pattern: "PUT /v2.0/floatingips/", Times: 3, Fault: lose})
	w := c.Workspace(In(NeutronSite, SBG))
	w.Converge().Quiet()
	hand := c.Hand(SBG)
	Equal(t, "objects", hand.Census(), NeutronCensus)
	Equal(t, "description", hand.Get("floatingips/"+w.IDs()["holdfast_floating_ip.SBG7"]).Text("description"), "site")

	c.Heal()
	c.Add(faultproxy.Rule{Pattern: "DELETE|PUT .*/remove_", Fault: faultproxy.Sometimes(every(2, lose))})
	w.Destroy().OK()
	Equal(t, "objects left", hand.Census(), nil)
}

// every gives the fault to each nth request, from the first on.
func every(n int, fault faultproxy.Fault) func() faultproxy.Fault {
	var count atomic.Int64
	return func() faultproxy.Fault {
		if (count.Add(1)-1)%int64(n) == 0 {
			return fault
		}
		return nil
	}
}

func TestTwoStatesNeverTakeEachOthersObjects(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(SBG)
	network := hand.Create("networks", "").ID()
	c.Add(faultproxy.Rule{Pattern: creates, Fault: faultproxy.AfterCommit(faultproxy.Reset)})
	const config = `
		provider "holdfast" { region = "SBG7" }
		resource "holdfast_network" "n" { name = "same" }
		resource "holdfast_floating_ip" "f" { count = 10 }
		resource "holdfast_port" "p" {
		  count      = 10
		  network_id = %q
		}`
	states, results := []*Workspace{c.Workspace(config, network), c.Workspace(config, network)}, make([]*Result, 2)
	var both sync.WaitGroup
	for i, w := range states {
		both.Go(func() { results[i] = w.Apply() })
	}
	both.Wait()
	distinct := map[string]bool{}
	for i, w := range states {
		results[i].OK()
		for _, id := range w.IDs() {
			distinct[id] = true
		}
	}
	Equal(t, "objects in the states", len(distinct), 42)
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 3, "floatingips": 20, "ports": 20})
}

func TestARequestThatMayStillBeRunningIsNotSentAgain(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	w := c.Workspace(`resource "holdfast_router" "r" {}`).With("HOLDFAST_OUTAGE_TIMEOUT=10s")
	release, committed := make(chan struct{}), make(chan struct{})
	c.Add(faultproxy.Rule{Pattern: creates, Times: 1, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		late := r.Clone(t.Context())
		go func() {
			<-release
			next.ServeHTTP(httptest.NewRecorder(), late)
			close(committed)
		}()
		w.WriteHeader(http.StatusGatewayTimeout)
	}})
	w.Apply().Fails("may still be running", "tainted")
	Contains(t, w.IDs()["holdfast_router.r"], "pending:")
	Equal(t, "POSTs", len(Sent(c.Drain(), http.MethodPost, "routers")), 1)
	patient := w.With("HOLDFAST_OUTAGE_TIMEOUT=1m")
	patient.Apply().Fails("Cannot replace", "may still be running")
	patient.Apply("-refresh=false").Fails("Cannot delete", "may still be running")
	close(release)
	<-committed
	w.Converge().Does("holdfast_router.r", "replace")
	Equal(t, "objects", hand.Census(), map[string]int{"routers": 1})
}

func TestAnInterruptedCreateLeavesExactlyOneObject(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`resource "holdfast_floating_ip" "f" {}`)
	committed := make(chan struct{})
	c.Add(faultproxy.Rule{Pattern: creates, Times: 1, Fault: faultproxy.AfterCommit(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		close(committed)
		faultproxy.Hang(w, r, next)
	})})
	apply := w.Command(CLI(t), "apply", "-auto-approve")
	Must(t, apply.Start())
	<-committed
	Must(t, apply.Process.Signal(os.Interrupt))
	if apply.Wait() == nil {
		t.Fatal("the interrupted apply succeeded")
	}
	w.Converge().Does("holdfast_floating_ip.f", "replace")
	Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"floatingips": 1})
}

const addressForPort = `
resource "holdfast_port" "p" {
  network_id = holdfast_subnet.s.network_id
}
resource "holdfast_floating_ip" "f" {
  port_id = holdfast_port.p.id
  # address
}
`

func TestFloatingIPWithoutAWayOut(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(smallNetwork+addressForPort).Edit("# address", brief(c, "create"))
	for range 3 {
		w.Apply().Fails("no way to the external network", "holdfast_router_interface")
	}
	Equal(t, "addresses", c.Hand(GRA).Own("floatingips"), nil)
}

func TestFloatingIPWaitsForASlowInterface(t *testing.T) {
	c := newCloud(t)
	refused := make(chan struct{})
	c.Add(faultproxy.Rule{Pattern: "POST /v2.0/floatingips", Times: 1, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		close(refused)
	}})
	c.Add(faultproxy.Rule{Pattern: "add_router_interface", Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		<-refused
		next.ServeHTTP(w, r)
	}})
	c.Workspace(routedNetwork + addressForPort).Converge()
	if posts := len(Sent(c.Drain(), http.MethodPost, "floatingips")); posts < 2 {
		t.Fatalf("%d POSTs, so there was no race", posts)
	}
	Equal(t, "addresses", len(c.Hand(GRA).Own("floatingips")), 1)
}

func TestFailuresRightAfterACreate(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	building := faultproxy.Rule{Pattern: "POST /v2.0/networks", Fault: faultproxy.Rewrite(func(body []byte) []byte {
		return bytes.ReplaceAll(body, []byte(`"ACTIVE"`), []byte(`"BUILD"`))
	})}
	c.Add(building)
	c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Times: 2, Fault: faultproxy.EmptyNeutron})
	c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Times: 1, Fault: unavailable})
	c.Workspace(`resource "holdfast_network" "n" {}`).Converge()

	c.Add(faultproxy.Rule{Pattern: "GET /v2.0/networks/", Fault: faultproxy.EmptyNeutron})
	slow := c.Workspace(`resource "holdfast_network" "n" { %s }`, brief(c, "create"))
	slow.Apply().Fails("Cannot create network", "tainted")
	hand.Get("networks/" + slow.IDs()["holdfast_network.n"])
	c.Heal()

	vanishing := c.Workspace(`resource "holdfast_router" "r" {}`).With("HOLDFAST_OUTAGE_TIMEOUT=10s")
	c.Add(faultproxy.Rule{Pattern: "PUT /v2.0/routers/", Times: 1, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		hand.Try(http.MethodDelete, strings.TrimPrefix(r.URL.Path, "/v2.0/"), "")
		next.ServeHTTP(w, r)
	}})
	vanishing.Apply().Fails("Cannot create router", "does not find it")
	vanishing.Converge().Does("holdfast_router.r", "create")
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 2, "routers": 1})
}

func TestDeletingASubnetInUse(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	w := c.Workspace(smallNetwork).Edit("# subnet", brief(c, "delete"))
	w.Apply().OK()
	ids := w.IDs()
	port := hand.Create("ports", `"network_id": %q, "device_owner": "compute:nova", "device_id": "server-7"`, ids["holdfast_network.n"]).ID()
	w.Copy(c).Edit("10.0.0.0/24", "10.7.0.0/24").Apply().Fails("it is in use", port, "owner compute:nova, device server-7")
	hand.Get("ports/" + port)

	w.Edit(brief(c, "delete"), "").Apply().OK()
	c.Drain()
	c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Fault: faultproxy.NeutronError(http.StatusBadRequest, "InvalidInput", "No.")})
	w.Destroy().Fails("No.")
	Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "")), 1)
	Equal(t, "IDs", w.IDs(), ids)

	// Two refusals as a 400 and two real ones, and then the port goes.
	c.Heal()
	var refusals atomic.Int64
	c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if refusals.Add(1) == 3 {
			hand.Try(http.MethodDelete, "ports/"+port, "")
		}
		next.ServeHTTP(w, r)
	}})
	c.Add(faultproxy.Rule{Pattern: "DELETE /v2.0/subnets", Times: 2, Fault: faultproxy.NeutronError(http.StatusBadRequest, "BadRequest", "One or more ports have an IP allocation from this subnet.")})
	w.Destroy().OK()
	Equal(t, "DELETEs", len(Sent(c.Drain(), http.MethodDelete, "subnets")), 5)
	Equal(t, "objects left", hand.Census(), nil)
}

func TestDetachingUnderARoute(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(GRA)
	w := c.Workspace(routedNetwork).Edit("# interface", brief(c, "delete"))
	w.Apply().OK()
	router := w.IDs()["holdfast_router.r"]
	hand.Attach(router, hand.Subnet("other", "10.1.0.0/24").ID())
	hand.Route("add", router, "10.8.0.0/16", "10.0.0.8")
	hand.Route("add", router, "10.9.0.0/16", "10.1.0.9")

	failed := w.Apply("-destroy", "-target=holdfast_router_interface.i").Fails("route to 10.8.0.0/16 via 10.0.0.8", "force_destroy")
	Lacks(t, failed.Errors, "10.9.0.0/16")
	w.Edit(brief(c, "delete"), "force_destroy = true").Apply().OK()
	w.Apply("-destroy", "-target=holdfast_router_interface.i").OK()
	Equal(t, "routes", hand.Get("routers/"+router).Text("routes"), `[{"destination":"10.9.0.0/16","nexthop":"10.1.0.9"}]`)
}

func TestFaultsInTheInputAreReportedAsThat(t *testing.T) {
	c := newCloud(t)
	c.Add(faultproxy.Rule{Pattern: "POST /v2.0/routers", Fault: faultproxy.NeutronError(http.StatusConflict, "OverQuota", "Quota exceeded for resources: ['router'].")})
	w := c.Workspace(smallNetwork + `
		resource "holdfast_network" "emoji" { name = "party 🎉" }
		resource "holdfast_network" "dns" { dns_domain = "example.com." }
		resource "holdfast_network" "vlan" { vlan_id = 7 }
		resource "holdfast_router" "quota" {}`)
	w.Apply("-parallelism=1").Fails("four-byte character", "lacks Neutron's dns-integration extension", "may not set `vlan_id`", "over its quota")
	Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"networks": 1, "subnets": 1})
	Equal(t, "objects in the state", len(w.IDs()), 2)
	Equal(t, "POSTs", len(Sent(c.Drain(), http.MethodPost, "routers")), 1)
}

func TestOneRequestInFiveFails(t *testing.T) {
	c := newCloud(t)
	faults := []faultproxy.Fault{
		faultproxy.Reset, faultproxy.AfterCommit(faultproxy.Reset), unavailable,
		faultproxy.Answer(http.StatusTooManyRequests, "{}"), faultproxy.Answer(http.StatusTooManyRequests, "{}", "Retry-After", "1"),
	}
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // seeded on purpose
	c.Add(faultproxy.Rule{Fault: faultproxy.Sometimes(func() faultproxy.Fault {
		mu.Lock()
		defer mu.Unlock()
		if i := random.IntN(5 * len(faults)); i < len(faults) {
			return faults[i]
		}
		return nil
	})})
	w := c.Workspace(In(NeutronSite, SBG) + `
		provider "holdfast" { region = "SBG7" }
		resource "holdfast_network" "n" { count = 15 }
		resource "holdfast_subnet" "s" {
		  count      = 15
		  network_id = holdfast_network.n[count.index].id
		  cidr       = "10.0.0.0/24"
		}
		resource "holdfast_port" "p" {
		  count      = 15
		  network_id = holdfast_subnet.s[count.index].network_id
		}`).With("HOLDFAST_OUTAGE_TIMEOUT=15s")
	w.Converge().Quiet()
	Equal(t, "objects in the state", len(w.IDs()), 60)
	Equal(t, "networks", c.Hand(SBG).Census()["networks"], 16)
	w.Destroy().OK().Quiet()
	Equal(t, "objects left", c.Hand(SBG).Census(), nil)
}

func TestOneSignInIsShared(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`resource "holdfast_network" "n" { count = 10 }`)
	w.Run("plan", "-out=create.plan").OK()
	var expired atomic.Value
	c.Add(faultproxy.Rule{Region: GRA, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if token := r.Header.Get("X-Auth-Token"); r.Method == http.MethodPost && expired.CompareAndSwap(nil, token) || expired.Load() == token {
			r.Header.Set("X-Auth-Token", "expired")
		}
		next.ServeHTTP(w, r)
	}})
	c.Drain()
	w.Run("apply", "-json", "create.plan").OK()
	Equal(t, "sign-ins", len(Sent(c.Drain(), http.MethodPost, "/auth/tokens")), 2)

	w.With("OS_PASSWORD=wrong").Plan().Fails("Keystone rejected the sign-in", "the OS_* environment variables")
	Equal(t, "sign-ins", len(Sent(c.Drain(), http.MethodPost, "/auth/tokens")), 1)
	Equal(t, "objects in the state", len(w.IDs()), 10)
}
