package migrate

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cli/workdir"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var update = flag.Bool("update", false, "rewrite the expected files")

func joined(result Rewrite) string {
	files := maps.Clone(result.Rewritten)
	maps.Copy(files, result.Added)
	var text strings.Builder
	for _, name := range Paths(files) {
		text.WriteString("### " + filepath.ToSlash(name) + "\n" + string(files[name]))
	}
	return text.String() + "### notes\n" + strings.Join(result.Notes, "\n")
}

// The states are the real peers'. `make test-peers` shows that the expected files plan clean on them.
func TestPeersSites(t *testing.T) {
	for _, peer := range []string{"openstack", "ovh"} {
		folder := filepath.Join("testdata", peer)
		data, err := os.ReadFile(filepath.Join(folder, "state.json"))
		Must(t, err)
		state, err := workdir.ParseState(data)
		Must(t, err)
		result, err := Plan(workdir.Dir{Path: folder}, state)
		Must(t, err)
		if *update {
			Must(t, os.WriteFile(folder+".expected", []byte(joined(result)), 0o600))
		}
		expected, err := os.ReadFile(folder + ".expected")
		Must(t, err)
		Equal(t, peer, joined(result), string(expected))
	}
}

func migrate(t *testing.T, config string) (string, error) {
	t.Helper()
	dir := workdir.Dir{Path: t.TempDir()}
	Must(t, dir.Write("main.tf", []byte(strings.ReplaceAll(config, "; ", "\n"))))
	result, err := Plan(dir, nil)
	for name, text := range result.Rewritten {
		_, problem := workdir.Parse(name, text)
		Must(t, problem)
	}
	return joined(result), err
}

func TestShapes(t *testing.T) {
	const peer = `resource "openstack_networking_`
	for config, want := range map[string][]string{
		peer + `network_v2" "n" {; value_specs = { "provider:network_type" = "vrack", "provider:segmentation_id" = var.vlan }; }`: {"vlan_id = var.vlan }"},
		peer + `router_v2" "r" {; distributed = true; lifecycle {; ignore_changes = [distributed, name]; }; }`:                    {"ignore_changes = [name]", "`distributed` was left out"},
		peer + `port_v2" "p" {; no_security_groups = var.open; no_fixed_ip = true; }`:                                             {"fixed_ips = []", "security_group_ids = var.open ? [] : null"},
		peer + `router_routes_v2" "r" {}; ` + peer + `network_v2" "n" {}`:                                                         {"router_routes_v2.r stays with its provider"},
		peer + `subnet_v2" "s" {; no_gateway = var.a && var.b; }; ` + peer + `subnet_route_v2" "r" {; for_each = var.routes; ` +
			`subnet_id = openstack_networking_subnet_v2.s.id; destination_cidr = each.key; next_hop = each.value; }`: {
			"enable_gateway = !(var.a && var.b)", "host_routes = [for item_key, item in var.routes : { destination = item_key, next_hop = item }]",
		},
		`provider "openstack" {; user_name = var.user; max_retries = 3; }; ` + peer + `network_v2" "n" {}; ` +
			`module "m" {; source = "example/remote/module"; note = "openstack_networking_network_v2.n ${openstack_networking_network_v2.n.tenant_id}"; }`: {
			"openstack = { username = var.user }", `note = "openstack_networking_network_v2.n ${holdfast_network.n.project_id}"`,
		},
		`resource "ovh_cloud_project_region_network" "n" {; region_name = "GRA11"; subnet = { cidr = "10.0.0.0/24", enable_dhcp = true }; }`: {
			`resource "holdfast_subnet" "n" { region = "GRA11" network_id = holdfast_network.n.id cidr = "10.0.0.0/24" enable_dhcp = true }`,
		},
		`resource "ovh_cloud_gateway" "g" {; external_gateway = { enabled = true, model = "S" }; }`: {`external_network = "Ext-Net" gateway_size = "S"`},
	} {
		text, err := migrate(t, config)
		Must(t, err)
		Contains(t, text, want...)
	}
}

func TestTwoResourcesThatWouldShareAnAddressAreRefused(t *testing.T) {
	_, err := migrate(t, `resource "holdfast_network" "n" {}; resource "openstack_networking_network_v2" "n" {}`)
	Contains(t, fmt.Sprint(err), "would both be holdfast_network.n")
}

func TestWindowsFilesStayThatWay(t *testing.T) {
	text, err := migrate(t, "\ufeffresource \"openstack_networking_subnet_v2\" \"s\" {\r\n  no_gateway = true\r\n}\r\n")
	Must(t, err)
	if !strings.Contains(text, "\"s\" {\r\n  enable_gateway = false\r\n}\r\n") {
		t.Fatalf("%q", text)
	}
}
