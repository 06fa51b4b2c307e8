package guard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

var unavailable = faultproxy.Answer(http.StatusServiceUnavailable, "<h1>Down</h1>")

// everyKind has a create of each sort: marked in its description or its metadata, or found by its natural key.
const everyKind = oneServer + oneKeyPair + `
resource "openstack_networking_floatingip_v2" "twins" {
  count = 6
  pool  = "Ext-Net"
}
resource "openstack_networking_router_v2" "r" { description = "mine" }
resource "openstack_networking_router_interface_v2" "i" {
  router_id = openstack_networking_router_v2.r.id
  subnet_id = openstack_networking_subnet_v2.s.id
}
resource "openstack_networking_port_v2" "p" { network_id = openstack_networking_subnet_v2.s.network_id }
resource "openstack_networking_secgroup_v2" "g" { name = "g" }
resource "openstack_networking_secgroup_rule_v2" "r" {
  for_each          = { any = null, ssh = 22, web = 443 }
  security_group_id = openstack_networking_secgroup_v2.g.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = each.value
  port_range_max    = each.value
}
resource "openstack_networking_addressscope_v2" "a" { name = "a" }
resource "openstack_networking_subnetpool_v2" "p" {
  name     = "p"
  prefixes = ["10.50.0.0/16"]
}
resource "openstack_compute_servergroup_v2" "twins" {
  count    = 2
  name     = "twin"
  policies = ["soft-anti-affinity"]
}
resource "openstack_blockstorage_volume_v3" "v" {
  size     = 1
  metadata = { team = "net" }
}
resource "openstack_lb_loadbalancer_v2" "lb" { vip_subnet_id = openstack_networking_subnet_v2.s.id }
resource "openstack_lb_listener_v2" "l" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.lb.id
  protocol        = "TCP"
  protocol_port   = 80
}
resource "openstack_lb_pool_v2" "p" {
  listener_id = openstack_lb_listener_v2.l.id
  protocol    = "TCP"
  lb_method   = "ROUND_ROBIN"
}
resource "openstack_lb_member_v2" "m" {
  pool_id       = openstack_lb_pool_v2.p.id
  address       = "10.0.0.77"
  protocol_port = 80
}
`

// census counts the project's objects in the collections of everyKind, and has the text of them all.
func census(c *Cloud) (counts map[string]int, text string) {
	counts = c.Hand(GRA).Census()
	for collection := range counts {
		text += fmt.Sprint(c.Hand(GRA).Own(collection))
	}
	delete(counts, "ports") // of which the services make some themselves
	for _, list := range []struct {
		service   fakecloud.Service
		path, key string
	}{
		{fakecloud.Nova, "servers/detail", "servers"}, {fakecloud.Nova, "os-server-groups", "server_groups"}, {fakecloud.Nova, "os-keypairs", "keypairs"},
		{fakecloud.Cinder, "volumes/detail", "volumes"}, {fakecloud.Octavia, "lbaas/loadbalancers", "loadbalancers"},
		{fakecloud.Octavia, "lbaas/listeners", "listeners"}, {fakecloud.Octavia, "lbaas/pools", "pools"},
	} {
		listed := c.Neighbours(GRA).Do(list.service, http.MethodGet, list.path, "").List(list.key)
		counts[list.key] = len(listed)
		text += fmt.Sprint(listed)
	}
	return counts, text
}

func TestALostReplyLeavesOneObject(t *testing.T) {
	for name, fault := range map[string]faultproxy.Fault{"reset": faultproxy.Reset, "500": faultproxy.NeutronError(http.StatusInternalServerError, "HTTPInternalServerError", "Request Failed")} {
		t.Run(name, func(t *testing.T) {
			c := newCloud(t)
			hand := c.Hand(GRA)
			twin := hand.Create("floatingips", `"floating_network_id": %q`, hand.External()).ID() // another state's
			g := install(t, c, everyKind, openStack)
			c.Add(faultproxy.Rule{Region: GRA, Pattern: "^POST |add_router_interface", Fault: faultproxy.AfterCommit(fault)})
			// Only a lost reply had the private key, and the provider can do nothing with a port in place of an interface.
			g.Apply().Fails("The create of openstack_compute_keypair_v2", "The create of openstack_networking_router_interface_v2")
			c.Heal()
			g.Apply().Quiet().Does(onlyKeyPair, "replace", "openstack_networking_router_interface_v2.i", "replace").OK()

			counts, text := census(c)
			for collection, want := range map[string]int{
				"networks": 1, "subnets": 1, "routers": 1, "floatingips": 7, "servers": 1, "server_groups": 2, "keypairs": 1,
				"volumes": 1, "loadbalancers": 1, "listeners": 1, "pools": 1,
			} {
				Equal(t, collection, counts[collection], want)
			}
			Lacks(t, text+fmt.Sprint(g.State()), "holdfast:", "holdfast_create")
			Lacks(t, fmt.Sprint(g.IDs()), twin)
			Equal(t, "description", hand.Own("routers")[0].Text("description"), "mine")
		})
	}
}

const twoSlowKinds = `
resource "openstack_networking_network_v2" "n" { count = 3 }
resource "openstack_networking_router_v2" "r" {}
`

// downAfter lets so many creates be made, and then has the region answer 503 to everything.
func downAfter(c *Cloud, creates int, reply func(faultproxy.Fault) faultproxy.Fault) {
	var made sync.WaitGroup
	var down atomic.Bool
	made.Add(creates)
	c.Add(faultproxy.Rule{Region: GRA, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if down.Load() {
			unavailable(w, r, next)
			return
		}
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		recorded := httptest.NewRecorder()
		next.ServeHTTP(recorded, r)
		made.Done()
		made.Wait()
		down.Store(true)
		reply(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			faultproxy.Replay(w, recorded, recorded.Body.Bytes())
		})(w, r, next)
	}})
}

func TestACreateReachesTheStateThroughAnOutage(t *testing.T) {
	for name, reply := range map[string]func(faultproxy.Fault) faultproxy.Fault{
		"answered": func(real faultproxy.Fault) faultproxy.Fault { return real },
		"lost":     func(faultproxy.Fault) faultproxy.Fault { return faultproxy.Reset },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCloud(t)
			g := install(t, c, twoSlowKinds, openStack)
			downAfter(c, 4, reply)
			g.Apply().Fails("tainted")
			Equal(t, "objects in the state", len(g.IDs()), 4)
			Equal(t, "whether they are placeholders", strings.Contains(fmt.Sprint(g.IDs()), "pending:"), name == "lost")
			g.Plan().Fails("Cannot replace an unverified object")

			c.Heal()
			g.Apply().Only("replace").OK()
			Equal(t, "networks and routers", [2]int{len(c.Hand(GRA).Own("networks")), len(c.Hand(GRA).Own("routers"))}, [2]int{3, 1})
			Lacks(t, fmt.Sprint(c.Hand(GRA).Own("networks")), "holdfast")
		})
	}
}

func TestACreateThatCannotBeFoundNamesRecover(t *testing.T) {
	c := newCloud(t)
	g := install(t, c, `resource "openstack_networking_addressscope_v2" "a" { name = "a" }`, openStack)
	downAfter(c, 1, func(faultproxy.Fault) faultproxy.Fault { return faultproxy.Reset })
	g.Apply().Fails("may exist", "holdfast recover")
}

func TestNoWriteHangs(t *testing.T) {
	c := newCloud(t)
	g := install(t, c, `
		resource "openstack_networking_router_v2" "silent" {
		  count = 12
		  name  = "before"
		}
		resource "openstack_networking_router_v2" "well" {
		  region = "SBG7"
		  name   = "before"
		}`, openStack)
	g.Apply().OK()
	g.Edit("before", "after")
	var silent atomic.Bool
	c.Add(faultproxy.Rule{Region: GRA, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut {
			silent.Store(true)
		}
		if silent.Load() {
			faultproxy.Hang(w, r, next)
		}
		next.ServeHTTP(w, r)
	}})
	failed := g.Apply().Fails("does not answer in time")
	Equal(t, "failed updates", strings.Count(failed.Errors, "Cannot update"), 12)
	for address, attributes := range g.State() {
		Equal(t, "whether "+address+" is updated", attributes.Text("name") == "after", strings.HasSuffix(address, "well"))
	}
	Equal(t, "records", g.records(), 13)
}

// The update that takes the mark off must not make Neutron choose a fixed IP again, or drop the policy.
func TestANewFloatingIPIsAsItWasAskedFor(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	hand := c.Hand(GRA)
	subnet := hand.Subnet("n", "10.0.0.0/24")
	hand.Attach(hand.Create("routers", `"external_gateway_info": {"network_id": %q}`, hand.External()).ID(), subnet.ID())
	port := hand.Create("ports", `"network_id": %q, "fixed_ips": [{"ip_address": "10.0.0.20"}, {"ip_address": "10.0.0.21"}]`, subnet.Text("network_id"))
	policy := c.Admin().Hand(GRA).Create("qos/policies", `"name": "slow", "project_id": %q`, port.Text("project_id")).ID()
	g := install(t, c, fmt.Sprintf(`
		resource "openstack_networking_floatingip_v2" "it" {
		  pool        = "Ext-Net"
		  port_id     = %q
		  fixed_ip    = "10.0.0.21"
		  value_specs = { qos_policy_id = %q }
		}`, port.ID(), policy), openStack)
	g.Apply().OK().Quiet()
	ip := hand.Own("floatingips")[0]
	Equal(t, "the floating IP", []string{ip.Text("description"), ip.Text("fixed_ip_address"), ip.Text("qos_policy_id")}, []string{"", "10.0.0.21", policy})
}
