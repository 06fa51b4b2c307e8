//go:build unix

package e2e

import (
	"net/http"
	"syscall"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// A terminal and a cancelled CI job both signal the whole process group, the provider included.
func TestAnInterruptedCreateLeavesExactlyOneObject(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			c := newCloud(t)
			w := c.Workspace(`resource "holdfast_floating_ip" "f" {}`)
			committed := make(chan struct{})
			c.Add(faultproxy.Rule{Pattern: creates, Times: 1, Fault: faultproxy.AfterCommit(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				close(committed)
				faultproxy.Hang(w, r, next)
			})})
			apply := w.Command(CLI(t), "apply", "-auto-approve")
			apply.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			Must(t, apply.Start())
			<-committed
			Must(t, syscall.Kill(-apply.Process.Pid, signal))
			if apply.Wait() == nil {
				t.Fatal("the interrupted apply succeeded")
			}
			w.Converge().Does("holdfast_floating_ip.f", "replace")
			Equal(t, "objects", c.Hand(GRA).Census(), map[string]int{"floatingips": 1})
		})
	}
}
