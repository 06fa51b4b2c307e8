//go:build peers

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

var record = flag.Bool("record", false, "keep the states that the peers write as the migration's fixtures")

// The OVH provider sends members that OVHcloud's schemas do not have.
func init() { _ = os.Unsetenv("HOLDFAST_TEST_OVH_SCHEMAS") }

// peerWorkspace is an empty one that has the real peers.
func peerWorkspace(t *testing.T, c *Cloud) *Workspace {
	t.Helper()
	peers, w := os.Getenv("HOLDFAST_TEST_PEERS"), c.Workspace("").With("TF_VAR_project="+c.ProjectID)
	w.UseProviders(map[string]string{"terraform-provider-openstack/openstack": peers, "ovh/ovh": peers})
	for _, name := range []string{"main.tf", "versions.tf"} {
		Must(t, os.Remove(filepath.Join(w.Dir, name)))
	}
	return w
}

// peerSite is a fixture's configuration, applied by the real peer.
func peerSite(t *testing.T, c *Cloud, fixture string) *Workspace {
	t.Helper()
	w, source := peerWorkspace(t, c), filepath.Join(Root(), "internal", "cli", "migrate", "testdata", fixture)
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
	w.Cloud.Drain()
	w.Holdfast("migrate", "--yes").OK()
	w.Run("fmt", "-check", "-recursive").OK()
	if applied := w.Apply().OK(); IsOldOpenTofu(t) {
		Contains(t, fmt.Sprint(applied.Actions), ":import", ":remove")
		w.Plan().OK().DoesNothing() // it warns that delete_default_rules does nothing to an imported group
	} else {
		applied.Only(actions...)
		w.Plan().Clean()
	}
	Equal(t, "writes", Sent(w.Cloud.Drain(), "WRITE", ""), nil)
	Equal(t, "outputs", w.Run("output", "-json").OK().Stdout, output)
}

// goesBack undoes a move that has been applied.
func goesBack(t *testing.T, w *Workspace, ids map[string]string) {
	t.Helper()
	w.Holdfast("migrate", "--undo").Exits(3)
	w.Holdfast("migrate", "--undo", "--yes").OK()
	Lacks(t, w.Read("main.tf")+w.Read("terraform.tfstate"), `"holdfast_`)
	Equal(t, "IDs", w.IDs(), ids)
	Equal(t, "writes", Sent(w.Cloud.Drain(), "WRITE", ""), nil)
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
	goesBack(t, w, before)
}

func TestPeerOVH(t *testing.T) {
	t.Parallel()
	w := peerSite(t, OVH(t), "ovh")
	before := w.IDs()
	recovers(t, w, "ovh_cloud_project_network_private.backbone", `ovh_cloud_project_network_private_subnet.backbone["SBG7"]`)
	migrates(t, w, "import", "move", "remove")
	Equal(t, "subnet", w.IDs()[`holdfast_subnet.backbone["WAW1"]`], before[`ovh_cloud_project_network_private_subnet.backbone["WAW1"]`])
	Equal(t, "router", w.IDs()["holdfast_router.edge"], before["ovh_cloud_project_gateway.edge"])
	goesBack(t, w, before)
}

// Each of these once moved with another meaning than it had.
func TestPeerMeaningIsKept(t *testing.T) {
	c := newCloud(t)
	w := peerWorkspace(t, c).Configure(requireOpenStack + `
		variable "rule" { default = { min = 0, max = 0 } }
		variable "groups" { default = [] }
		variable "secure" { default = true }
		resource "openstack_networking_secgroup_v2" "g" { name = "g" }
		resource "openstack_networking_secgroup_rule_v2" "icmp" {
		  security_group_id = openstack_networking_secgroup_v2.g.id
		  direction         = "ingress"
		  ethertype         = "IPv6"
		  protocol          = "ipv6-icmp"
		  port_range_min    = var.rule.min
		  port_range_max    = var.rule.max
		}
		resource "openstack_networking_network_v2" "n" {}
		resource "openstack_networking_subnet_v2" "s" {
		  for_each   = { a = "192.168.0.0/24", b = "100::/64", c = "20.0.0.0/24" }
		  network_id = openstack_networking_network_v2.n.id
		  cidr       = each.value
		  ip_version = each.key == "b" ? 6 : 4
		}
		resource "openstack_networking_port_v2" "p" {
		  network_id         = openstack_networking_network_v2.n.id
		  security_group_ids = var.groups
		  dynamic "fixed_ip" {
		    for_each = openstack_networking_subnet_v2.s
		    content { subnet_id = fixed_ip.value.id }
		  }
		}
		resource "openstack_networking_port_v2" "q" {
		  network_id         = openstack_networking_network_v2.n.id
		  no_security_groups = var.secure ? null : true
		  depends_on         = ["openstack_networking_subnet_v2.s"]
		  dynamic "fixed_ip" {
		    for_each = []
		    content { ip_address = fixed_ip.value }
		  }
		}
		output "addresses" { value = openstack_networking_port_v2.p[*].all_fixed_ips }`)
	w.Apply().OK()
	config := w.Read("main.tf")
	w.Holdfast("migrate", "--yes").OK()
	w.Holdfast("migrate", "--undo", "--yes").OK()
	Equal(t, "main.tf after an undo before the apply", w.Read("main.tf"), config)
	w.Holdfast("migrate", "--yes").OK()
	w.Apply().OK()

	ids, hand := w.IDs(), c.Hand(GRA)
	hand.Update("subnets/"+ids[`holdfast_subnet.s["a"]`], `"enable_dhcp": false`)
	hand.Update("ports/"+ids["holdfast_port.q"], `"allowed_address_pairs": [{"ip_address": "0.0.0.0/0"}]`)
	w.Plan().Does(`holdfast_subnet.s["a"]`, "update", "holdfast_port.q", "update")
	Contains(t, w.Holdfast("migrate", "--undo", "--yes").Exits(3).Stdout, "openstack_networking_port_v2.q would be updated (allowed_address_pairs)")
}

// twoHundredObjects are commands for `openstack`: eight sites of 25, with names that HCL and shells trip over.
func twoHundredObjects() string {
	var script strings.Builder
	for i, name := range []string{`say "hi"`, "${var.x}", "%{if}", "café", "twin", "twin", "7 days", `back\slash`} {
		script.WriteString(strings.NewReplacer("@", fmt.Sprint(i), "NAME", "'"+name+"'").Replace(`
			network create --tag site=@ net@
			network create --description NAME --mtu 1400 spare@
			subnet create --network net@ --subnet-range 10.@.0.0/24 --dns-nameserver 9.9.9.9 front@
			subnet create --network net@ --subnet-range 10.@.1.0/24 --no-dhcp --gateway none --allocation-pool start=10.@.1.9,end=10.@.1.99 NAME
			subnet create --network spare@ --subnet-range fd00:@::/64 --ip-version 6 --ipv6-ra-mode slaac --ipv6-address-mode slaac six@
			router create --external-gateway Ext-Net router@
			router add subnet router@ front@
			router add route --route destination=172.16.@.0/24,gateway=10.@.0.200 router@
			security group create --description NAME group@
			security group rule create --protocol tcp --dst-port 22 --remote-ip 192.0.2.7/24 group@
			security group rule create --protocol tcp --dst-port 8000:8080 group@
			security group rule create --protocol udp --remote-group group@ group@
			security group rule create --protocol icmp --icmp-type 0 group@
			security group rule create --protocol ipv6-icmp --ethertype IPv6 group@
			security group rule create --protocol 112 --description NAME group@
			security group rule create --egress --protocol tcp --dst-port 443 group@
			port create --network net@ --fixed-ip subnet=front@,ip-address=10.@.0.10 --security-group group@ web@
			port create --network net@ --allowed-address ip-address=10.@.0.0/28 NAME
			port create --network net@ --no-security-group --disable-port-security open@
			port create --network net@ --no-fixed-ip --disable bare@
			port create --network spare@ six@
			port create --network spare@ --extra-dhcp-option name=domain-search,value=example.org,ip-version=6 NAME
			floating ip create --port web@ --description NAME Ext-Net
			floating ip create Ext-Net
			network rbac create --type network --action access_as_shared --target-project PARTNER spare@
			network set --name NAME net@
			router set --name NAME router@`))
	}
	return script.String()
}

func TestPeerOpenStackCommand(t *testing.T) {
	c := newCloud(t)
	partner := c.Partner()
	theirs := partner.Hand(GRA).Subnet("theirs", "10.99.0.0/24").Text("network_id")
	partner.Hand(GRA).Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": %q`, theirs, c.ProjectID)
	w := c.Workspace("")
	// One process runs them all, as each start takes a second.
	script := w.Command("/usr/bin/python3", "-c", `import shlex, sys
from openstackclient.shell import main
sys.exit(any(main(shlex.split(line)) for line in sys.stdin if line.strip()))`)
	script.Stdin = strings.NewReader(strings.ReplaceAll(twoHundredObjects(), "PARTNER", partner.ProjectID))
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output[max(0, len(output)-2000):])
	}

	w.Holdfast("adopt").OK()
	w.Run("fmt", "-check", "adopted.tf", "adopted_imports.tf").OK()
	config := w.Read("adopted.tf")
	Equal(t, "resources, with two default rules a group and three pins", strings.Count(config, "\nresource "), 200+16+3)
	Equal(t, "UUIDs", len(regexp.MustCompile(`[0-9a-f]{8}[-_][0-9a-f]{4}[-_]`).FindAllString(config, -1)), 3)
	Contains(t, config, `resource "holdfast_existing_network" "theirs"`, `"twin_2"`, `"cafe"`, `"group1_ingress_udp_group1"`, `"group1_egress_any_ipv6"`)
	c.Drain()
	w.Converge().Quiet().Only("import")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
}
