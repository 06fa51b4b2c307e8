package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const creates = `POST /v2.0/|PUT .*/add_`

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
