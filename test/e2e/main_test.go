// Package e2e holds the stories that run through the real tofu or terraform on Neutron: the fake one
// under `make test`, and the real one under `make testacc`.
package e2e

import (
	"fmt"
	"os"
	"testing"

	"terraform-provider-holdfast/internal/testing/testbed"
)

func TestMain(m *testing.M) { os.Exit(testbed.Main(m)) }

// newCloud gives the test a project of its own, and lets it run beside the others.
func newCloud(t *testing.T) *testbed.Cloud {
	t.Helper()
	t.Parallel()
	return testbed.Neutron(t)
}

// brief is a timeout that ends a wait soon, and still lets a busy cloud answer.
func brief(c *testbed.Cloud, operation string) string {
	limit := "6s"
	if c.Fake == nil {
		limit = "45s"
	}
	return fmt.Sprintf("timeouts = { %s = %q }", operation, limit)
}

const addressForPort = `
resource "holdfast_port" "p" {
  network_id = holdfast_subnet.s.network_id
  # port
}
resource "holdfast_floating_ip" "f" {
  port_id = holdfast_port.p.id
  # address
}
`
