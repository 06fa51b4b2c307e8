package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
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
	c.Add(faultproxy.Rule{Pattern: "DELETE|PUT .*/remove_", Fault: everyOther(lose)})
	w.Destroy().OK()
	Equal(t, "objects left", hand.Census(), nil)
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

func TestOneRequestInFiveFails(t *testing.T) {
	c := newCloud(t)
	c.Add(faultproxy.Rule{Fault: faultproxy.AtRandom(1, 20,
		faultproxy.Reset, faultproxy.AfterCommit(faultproxy.Reset), unavailable,
		faultproxy.Answer(http.StatusTooManyRequests, "{}"), faultproxy.Answer(http.StatusTooManyRequests, "{}", "Retry-After", "1"),
	)})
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

func everyOther(fault faultproxy.Fault) faultproxy.Fault {
	return faultproxy.ByTurn(func(turn int) faultproxy.Fault {
		if turn%2 == 0 {
			return nil
		}
		return fault
	})
}
