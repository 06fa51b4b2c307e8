// Package standin holds the stories that only the fake cloud can show: those on OVHcloud, and those that
// need a cloud without some extension or with thousands of objects. They run through the real CLI.
package standin

import (
	"os"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/testbed"
)

func TestMain(m *testing.M) { os.Exit(testbed.Main(m)) }

func newOVH(t *testing.T) *testbed.Cloud {
	t.Helper()
	t.Parallel()
	return testbed.OVH(t)
}

func newNeutron(t *testing.T, without ...string) *testbed.Cloud {
	t.Helper()
	t.Parallel()
	return testbed.Fake(t, fakecloud.Options{Regions: []string{testbed.GRA, testbed.SBG}, Without: without})
}
