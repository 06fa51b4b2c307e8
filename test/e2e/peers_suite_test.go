//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cli/migrate"
	"terraform-provider-holdfast/internal/cli/workdir"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

const requireOpenStack = `terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}
`

// All of the peer's configurations are modules of one root here, so that one run of the CLI validates them.
func TestPeerSuiteIsValidAfterTheRewrite(t *testing.T) {
	configurations, unreadable := acceptanceConfigurations(t)
	w := peerWorkspace(t, newCloud(t))
	calls := requireOpenStack
	for name, text := range configurations {
		w.Write(name+"/main.tf", requireOpenStack+strings.ReplaceAll(text, externalID, "11111111-1111-1111-1111-111111111111"))
		calls += fmt.Sprintf("module %q { source = \"./%[1]s\" }\n", name)
	}
	w.Configure(calls).Run("get").OK()
	dir := workdir.Dir{Path: w.Dir}
	rewrite, err := migrate.Plan(dir, workdir.Snapshot{})
	Must(t, err)
	for name, text := range rewrite.Files() {
		w.Write(name, string(text))
	}
	w.Run("validate", "-no-color").OK()

	reasons, partial := map[string]int{}, map[string]bool{}
	for _, stay := range rewrite.Stays {
		if parts := strings.Split(stay.Address, "."); strings.Contains(stay.Address, "openstack_networking_") {
			reasons[strings.Join(parts[2:len(parts)-1], ".")+": "+stay.Reason]++
			partial[parts[1]] = true
		}
	}
	t.Logf("%d configurations, of which %d leave something of Neutron's behind; %d more steps cannot be read", len(configurations), len(partial), unreadable)
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Log(reasons[reason], reason)
	}
}

// Each runs in a project of its own, as a member. One that the peer itself cannot apply there is skipped.
func TestPeerSuiteMoves(t *testing.T) {
	configurations, _ := acceptanceConfigurations(t)
	for _, name := range slices.Sorted(maps.Keys(configurations)) {
		t.Run(name, func(t *testing.T) {
			c := newCloud(t)
			w := peerWorkspace(t, c).Configure(requireOpenStack + strings.ReplaceAll(configurations[name], externalID, c.Hand(GRA).External()))
			if w.Apply().Exit != 0 || w.Plan().Exit != 0 {
				t.Skip("the peer does not reach a clean plan with it here")
			}
			c.Drain()
			var result struct{ Stays []migrate.Stay }
			Must(t, json.Unmarshal([]byte(w.Holdfast("migrate", "--yes", "--json").OK().Stdout), &result))
			w.Converge()
			Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
			for _, stay := range result.Stays {
				t.Log(stay)
			}
		})
	}
}
