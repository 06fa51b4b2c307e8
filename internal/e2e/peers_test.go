//go:build peers

package e2e

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testbed"
)

var record = flag.Bool("record", false, "keep the states that the peers write as the migration's fixtures")

// peerSite is a fixture's configuration, applied by the real peer.
func peerSite(t *testing.T, c *Cloud, fixture string) *Workspace {
	t.Helper()
	peers, source := os.Getenv("HOLDFAST_TEST_PEERS"), filepath.Join(Root(), "internal", "migration", "testdata", fixture)
	w := c.Workspace("").With("TF_VAR_project=" + c.ProjectID)
	w.UseProviders(map[string]string{"terraform-provider-openstack/openstack": peers, "ovh/ovh": peers})
	for _, name := range []string{"main.tf", "versions.tf"} {
		Must(t, os.Remove(filepath.Join(w.Dir, name)))
	}
	Must(t, os.CopyFS(w.Dir, os.DirFS(source)))
	Must(t, os.RemoveAll(filepath.Join(w.Dir, "state.json")))
	w.Run("get").OK()
	w.Apply().OK()
	if *record {
		Must(t, os.WriteFile(filepath.Join(source, "state.json"), []byte(w.Read("terraform.tfstate")), 0o600))
	}
	return w
}

// recovers takes resources out of the peer's state, and has the command bring them back.
func recovers(t *testing.T, w *Workspace, lost ...string) {
	t.Helper()
	state, ids := w.Read("terraform.tfstate"), w.IDs()
	w.Run(append([]string{"state", "rm"}, lost...)...).OK()
	w.Holdfast("recover").OK()
	for _, action := range w.Plan().Exits(2).Actions {
		Lacks(t, action, "create", "delete")
	}
	Contains(t, w.Read("recovered.tf"), ids[lost[len(lost)-1]])
	Must(t, os.Remove(filepath.Join(w.Dir, "recovered.tf")))
	w.Write("terraform.tfstate", state)
}

func migrates(t *testing.T, w *Workspace, actions ...string) {
	t.Helper()
	config, output := w.Read("main.tf"), w.Run("output", "-json").OK().Stdout
	w.Holdfast("migrate").Exits(3)
	Equal(t, "main.tf without --yes", w.Read("main.tf"), config)
	w.Holdfast("migrate", "--yes").OK()
	w.Run("fmt", "-check", "-recursive").OK()
	w.Cloud.Drain()
	w.Apply().Only(actions...)
	w.Plan().Clean()
	Equal(t, "writes", Sent(w.Cloud.Drain(), "WRITE", ""), nil)
	Equal(t, "outputs", w.Run("output", "-json").OK().Stdout, output)
}

func TestPeerOpenStack(t *testing.T) {
	w := peerSite(t, newCloud(t), "openstack")
	before := w.IDs()
	recovers(t, w, `module.site["web"].openstack_networking_network_v2.this`, "openstack_networking_router_route_v2.vpn",
		"openstack_networking_floatingip_associate_v2.web[0]", `module.site["web"].openstack_networking_subnet_v2.this`)
	migrates(t, w, "move", "remove")
	after := slices.Collect(maps.Values(w.IDs()))
	for address, id := range before {
		if !strings.Contains(address, "_route_v2") && !slices.Contains(after, id) {
			t.Errorf("%s lost its UUID", address)
		}
	}
}

func TestPeerOVH(t *testing.T) {
	t.Parallel()
	w := peerSite(t, OVH(t), "ovh")
	before := w.IDs()
	recovers(t, w, "ovh_cloud_project_network_private.backbone", `ovh_cloud_project_network_private_subnet.backbone["SBG7"]`)
	migrates(t, w, "import", "move", "remove")
	Equal(t, "subnet", w.IDs()[`holdfast_subnet.backbone["WAW1"]`], before[`ovh_cloud_project_network_private_subnet.backbone["WAW1"]`])
	Equal(t, "router", w.IDs()["holdfast_router.edge"], before["ovh_cloud_project_gateway.edge"])
}
