package transport

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/retry"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func exchange(t *testing.T, client *Client, method string, faults ...faultproxy.Rule) (sent int, took time.Duration, reply *Reply, err error) {
	proxy := faultproxy.InMemory(faultproxy.Upstream{OVH: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})})
	for _, rule := range faults {
		proxy.Add(rule)
	}
	client.Base, client.Timeouts = proxy, retry.Default
	started := time.Now()
	reply, err = client.Do(t.Context(), method, func() (*http.Request, error) {
		return http.NewRequestWithContext(t.Context(), method, proxy.URL+"/x", nil)
	})
	return len(proxy.Drain()), time.Since(started), reply, err
}

// The clock is simulated.
func TestRetries(t *testing.T) {
	throttled := func(headers ...string) faultproxy.Fault {
		return faultproxy.Answer(http.StatusTooManyRequests, "", headers...)
	}
	for name, c := range map[string]struct {
		method      string
		rule        faultproxy.Rule
		sent        int
		least, most time.Duration
	}{
		"a read is repeated":             {"GET", faultproxy.Rule{Times: 2, Fault: faultproxy.Reset}, 3, 0, time.Second},
		"but not for ever":               {"GET", faultproxy.Rule{Fault: faultproxy.Answer(503, "")}, maxFailures, time.Second, 15 * time.Second},
		"a read that hangs":              {"GET", faultproxy.Rule{Fault: faultproxy.Hang}, 1, 15 * time.Second, 15 * time.Second},
		"a slow read":                    {"GET", faultproxy.Rule{Fault: faultproxy.Delay(14 * time.Second)}, 1, 14 * time.Second, 14 * time.Second},
		"a write that was reset":         {"POST", faultproxy.Rule{Fault: faultproxy.Reset}, 1, 0, 0},
		"a write that got 503":           {"POST", faultproxy.Rule{Fault: faultproxy.Answer(503, "")}, 1, 0, 0},
		"a throttled write":              {"POST", faultproxy.Rule{Times: 3, Fault: throttled()}, 4, 0, time.Second},
		"Retry-After":                    {"POST", faultproxy.Rule{Times: 1, Fault: throttled("Retry-After", "7")}, 2, 7 * time.Second, 7 * time.Second},
		"Retry-After as a date":          {"GET", faultproxy.Rule{Times: 1, Fault: throttled("Retry-After", "Sat, 01 Jan 2000 00:00:05 GMT")}, 2, 5 * time.Second, 5 * time.Second},
		"Retry-After beyond our waiting": {"GET", faultproxy.Rule{Fault: throttled("Retry-After", "3600")}, 1, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			if sent, took, _, _ := exchange(t, &Client{}, c.method, c.rule); sent != c.sent || took < c.least || took > c.most {
				t.Errorf("%s: %d requests in %s, want %d in %s to %s", name, sent, took, c.sent, c.least, c.most)
			}
		})
	}
}

func TestAWriteThatTimesOutMayStillBeRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, _, err := exchange(t, &Client{}, "POST", faultproxy.Rule{Fault: faultproxy.Hang})
		Equal(t, "fate", cloud.Evidence(err).Outcome, cloud.Running)
	})
}

func TestLimiterSpacesRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, started := &Client{Limiter: NewLimiter(20)}, time.Now()
		for range 41 {
			_, _, reply, err := exchange(t, client, "GET")
			Must(t, err)
			Equal(t, "status", reply.Status, http.StatusOK)
		}
		Equal(t, "time", time.Since(started).Round(10*time.Millisecond), 2*time.Second)
	})
}
