package standin

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var release = flag.String("release", "", "record a state fixture for this version")

const releasedSite = `provider "holdfast" {
  name_prefix  = "p-"
  default_tags = ["team=net"]
}
resource "holdfast_existing_network" "pin" { filter = { external = true } }
resource "holdfast_existing_subnet" "pin" { filter = { id = holdfast_subnet.GRA11.id } }
resource "holdfast_existing_router" "pin" { filter = { id = holdfast_router_route.GRA11.router_id } }
resource "holdfast_existing_port" "pin" { filter = { id = holdfast_port.GRA11.id } }
resource "holdfast_existing_floating_ip" "pin" { filter = { id = holdfast_floating_ip_association.GRA11.id } }
resource "holdfast_existing_security_group" "pin" { filter = { id = holdfast_security_group_rule.GRA11.security_group_id } }
resource "holdfast_existing_security_group_rule" "pin" { filter = { id = holdfast_security_group_rule.GRA11.id } }
`

// extendedPins has a pinned lookup for each of ExtendedObjects that can have one.
func extendedPins() (pins string) {
	for _, kind := range strings.Fields(`address_group address_scope network_segment subnet_pool trunk
		qos_policy qos_bandwidth_limit_rule qos_dscp_marking_rule qos_minimum_bandwidth_rule`) {
		pins += fmt.Sprintf("resource \"holdfast_existing_%[1]s\" \"pin\" { filter = { id = holdfast_%[1]s.x.id } }\n", kind)
	}
	return pins
}

// releasedTypes counts the resources and pinned lookups of the last release.
const releasedTypes = 39

// Each folder in testdata/released has a configuration, the state that a release wrote for it, and the
// cloud as it was then. They are never edited: every later release must open them.
func TestReleasedStatesOpenAndPlanClean(t *testing.T) {
	if *release != "" {
		record(t, filepath.Join("testdata", "released", *release))
	}
	folders, err := filepath.Glob(filepath.Join("testdata", "released", "*"))
	Must(t, err)
	covered := map[string]bool{}
	for _, folder := range folders {
		read := func(name string) []byte {
			data, err := os.ReadFile(filepath.Join(folder, name))
			Must(t, err)
			return data
		}
		c := Fake(t, fakecloud.Options{Regions: []string{GRA}})
		Must(t, json.Unmarshal(read("cloud.json"), c.Fake))
		c.ProjectID = c.Fake.ProjectID("demo")
		if filepath.Base(folder) != "0.1.0" { // later ones have kinds for admins
			c = c.Admin()
		}
		w := c.Workspace(string(read("main.tf")))
		// A state names the registry of the CLI that wrote it.
		state := strings.ReplaceAll(string(read("state.json")), "registry.opentofu.org", Registry(t))
		w.Write("terraform.tfstate", state)
		before := w.State()
		if HasIdentities(t) {
			w.Apply("-refresh-only").OK() // the CLI first adds the identities, which OpenTofu 1.11 did not record
		}
		w.Plan("-refresh-only").OK()
		w.Converge().DoesNothing()
		for address, attributes := range w.State() {
			dropAdded(attributes, before[address])
			Equal(t, address, attributes, before[address])
			covered[strings.Split(address, ".")[0]] = true
		}

		// The private state still carries what a proof of deletion and a wrong project need.
		w.Write("terraform.tfstate", state)
		w.With(c.Partner().Environ()...).Plan().Fails("another project")
		c.Hand(GRA).Delete("rbac-policies/" + before["holdfast_network_share.GRA11"].ID())
		w.Plan().Does("holdfast_network_share.GRA11", "create")
	}
	Equal(t, "resource types in the fixtures", len(covered), releasedTypes)
}

// dropAdded takes out the attributes and filters that have come since the release.
func dropAdded(now, released map[string]any) {
	maps.DeleteFunc(now, func(name string, _ any) bool { _, had := released[name]; return !had })
	if filter, has := now["filter"].(map[string]any); has {
		was, _ := released["filter"].(map[string]any)
		dropAdded(filter, was)
	}
}

func record(t *testing.T, folder string) {
	t.Helper()
	c := Fake(t, fakecloud.Options{Regions: []string{GRA}})
	w := c.Admin().Workspace(releasedSite + In(NeutronSite, GRA) + ExtendedSite + extendedPins())
	w.Apply().OK()
	w.Apply("-refresh-only").OK()
	dump, err := json.MarshalIndent(c.Fake, "", " ")
	Must(t, err)
	Must(t, os.MkdirAll(folder, 0o750))
	for name, content := range map[string]string{"main.tf": w.Read("main.tf"), "state.json": w.Read("terraform.tfstate"), "cloud.json": string(dump)} {
		Must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
}
