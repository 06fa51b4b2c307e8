// Package engine holds the stories that need no CLI. They run in process: on the fake cloud and a simulated
// clock under `make unit`, and those on [inprocess.Neutron] on the real services under `make testacc`.
package engine

import (
	"fmt"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/testbed"
)

// without is a fake cloud that lacks these extensions.
func without(extensions ...string) fakecloud.Options {
	return fakecloud.Options{Regions: []string{testbed.GRA, testbed.SBG}, Without: extensions}
}

// brief is a timeout that ends a wait soon, and still lets a busy cloud answer.
func brief(operation string) string { return fmt.Sprintf(`timeouts = { %s = "45s" }`, operation) }
