package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestOneSignInIsShared(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`resource "holdfast_network" "n" { count = 10 }`)
	w.Run("plan", "-out=create.plan").OK()
	var expired atomic.Value
	c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Before(func(r *http.Request) {
		if token := r.Header.Get("X-Auth-Token"); r.Method == http.MethodPost && expired.CompareAndSwap(nil, token) || expired.Load() == token {
			r.Header.Set("X-Auth-Token", "expired")
		}
	})})
	c.Drain()
	w.Run("apply", "-json", "create.plan").OK()
	Equal(t, "sign-ins", len(Sent(c.Drain(), http.MethodPost, "/auth/tokens")), 2)

	w.With("OS_PASSWORD=wrong").Plan().Fails("Keystone rejected the sign-in", "the OS_* environment variables")
	Equal(t, "sign-ins", len(Sent(c.Drain(), http.MethodPost, "/auth/tokens")), 1)
	Equal(t, "objects in the state", len(w.IDs()), 10)
}
