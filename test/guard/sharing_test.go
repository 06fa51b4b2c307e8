package guard

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/guard/proxy"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestEachSharedListShowsWhatAnObjectsOwnURLDoes(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	hand, neighbours := c.Hand(GRA), c.Neighbours(GRA)
	subnet := hand.Subnet("shared", "10.0.0.0/24")
	network := subnet.Text("network_id")
	router := hand.Create("routers", `"external_gateway_info": {"network_id": %q}`, hand.External()).ID()
	hand.Attach(router, subnet.ID())
	port := hand.Create("ports", `"network_id": %q, "allowed_address_pairs": [{"ip_address": "10.0.0.99"}]`, network).ID()
	hand.Create("floatingips", `"floating_network_id": %q, "port_id": %q`, hand.External(), port)
	hand.Tag("networks/"+network, `"a"`)
	parents := map[string]string{}
	if c.HasNeighbours() {
		neighbours.Server("shared", `"uuid": %q`, network)
		neighbours.AvailableVolume("shared")
		balancer := neighbours.LoadBalancer("shared", subnet.ID()).ID()
		pool := neighbours.BalancerPart(balancer, "pools", `"loadbalancer_id": %q, "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN"`, balancer)
		neighbours.BalancerPart(balancer, "pools/"+pool+"/members", `"address": "10.0.0.77", "protocol_port": 80`)
		parents["members"] = "lbaas/pools/" + pool
	}

	faces := map[cloud.Service]fakecloud.Service{cloud.ServiceCompute: fakecloud.Nova, cloud.ServiceVolume: fakecloud.Cinder, cloud.ServiceLoadBalancer: fakecloud.Octavia}
	for _, shared := range proxy.SharedCollections {
		get := func(target string) Object { return hand.Do(http.MethodGet, target, "") }
		if face, beside := faces[shared.Service]; beside && !c.HasNeighbours() {
			continue
		} else if beside {
			get = func(target string) Object { return neighbours.Do(face, http.MethodGet, target, "") }
		}
		collection := path.Join(parents[shared.Name], shared.Name)
		var listed, shown []Object
		for range 5 { // OVN brings a router's ports up a moment after they are made
			listed = get(path.Join(collection, shared.Detail)).List(shared.Plural)
			shown = cloud.Each(listed, func(object Object) Object {
				own, _ := get(collection + "/" + object.ID())[shared.Singular].(map[string]any)
				return own
			})
			if slices.EqualFunc(listed, shown, sameRevision) {
				break
			}
		}
		Equal(t, "whether "+collection+" has objects", len(listed) > 0, true)
		Equal(t, collection, cloud.Each(listed, withoutUnreadField), cloud.Each(shown, withoutUnreadField))
	}
}

func sameRevision(a, b Object) bool { return a.Text("revision_number") == b.Text("revision_number") }

// withoutUnreadField drops the one field of a group's rules that Neutron 26 fills in for only one of the two.
// The provider's client library does not know it.
func withoutUnreadField(object Object) Object {
	if rules := object.List("security_group_rules"); rules != nil {
		for _, rule := range rules {
			delete(rule, "belongs_to_default_sg")
		}
		object["security_group_rules"] = rules
	}
	return object
}

// The guard gives the provider these answers in place of its reads of a new network or subnet.
func TestEachSharedEchoShowsWhatAnObjectsOwnURLDoes(t *testing.T) {
	t.Parallel()
	hand := Neutron(t).Hand(GRA)
	network := hand.Create("networks", `"description": "marked"`).ID()
	Equal(t, "an updated network", hand.Update("networks/"+network, `"description": ""`), hand.Get("networks/"+network))
	subnet := hand.Create("subnets", `"network_id": %q, "ip_version": 4, "cidr": "10.0.0.0/24", "description": "marked"`, network)
	own := "subnets/" + subnet.ID()
	Equal(t, "a new subnet", subnet, hand.Get(own))
	Equal(t, "an updated subnet", hand.Update(own, `"description": ""`), hand.Get(own))
}

func TestANewObjectIsReadBackOnlyAfterAChange(t *testing.T) {
	c := newCloud(t)
	g := install(t, c, `
		resource "openstack_networking_network_v2" "n" {
		  count = 10
		  tags  = count.index == 0 ? ["late"] : []
		}
		resource "openstack_networking_subnet_v2" "s" {
		  count      = 10
		  network_id = openstack_networking_network_v2.n[count.index].id
		  cidr       = "10.0.0.0/24"
		}`, openStack)
	g.Apply().OK()
	requests := c.Drain()
	Equal(t, "updates of subnets", Sent(requests, http.MethodPut, "/subnets/"), nil)
	// Without the guard there are 40. A few are for the landmarks, and a slow machine may add some.
	if reads := len(Sent(requests, http.MethodGet, "/networks/")) + len(Sent(requests, http.MethodGet, "/subnets/")); reads > 15 {
		t.Errorf("%d reads of single objects, want at most 15", reads)
	}
	Contains(t, g.State()["openstack_networking_network_v2.n[0]"].Text("all_tags"), "late")
	Equal(t, "records", g.records(), 20)
	g.Plan().Clean()
}

const manyRules = `
resource "openstack_networking_secgroup_v2" "g" {
  count = 10
  name  = "g"
}
resource "openstack_networking_secgroup_rule_v2" "r" {
  count             = 100
  security_group_id = openstack_networking_secgroup_v2.g[count.index % 10].id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
}
`

const manyOwnRules = `
resource "holdfast_security_group" "g" { count = 10 }
resource "holdfast_security_group_rule" "r" {
  count             = 100
  security_group_id = holdfast_security_group.g[count.index % 10].id
  direction         = "ingress"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
}
`

func TestManyObjectsShareTheirReadsAndTheirProofs(t *testing.T) {
	for source, config := range map[string]string{openStack: manyRules, holdfast: manyOwnRules} {
		t.Run(source, func(t *testing.T) {
			c := newCloud(t)
			g := install(t, c, config, source)
			g.Apply().OK()
			g.Apply().OK()
			atMost := func(what string, most int) {
				requests := len(c.Drain())
				if t.Logf("%s: %d requests", what, requests); requests > most {
					t.Errorf("%s took %d requests, want at most %d", what, requests, most)
				}
			}
			c.Drain()
			g.Plan().Clean()
			atMost("a plan", 12)

			for address, id := range g.IDs() {
				if strings.Contains(address, "rule") {
					c.Hand(GRA).Delete("security-group-rules/" + id)
				}
			}
			Equal(t, "creates", len(g.Plan().Quiet().Only("create").Actions), 100)
			atMost("the proof of 100 deletions", 300)
		})
	}
}

func TestAFewObjectsAreListedByTheirIDs(t *testing.T) {
	c := newCloud(t)
	c.Hand(GRA).Subnet("another", "10.0.0.0/24")
	g := install(t, c, `resource "openstack_networking_network_v2" "n" { count = 2 }`, openStack)
	g.Apply().OK()
	c.Drain()
	g.Plan().Clean()
	reads := Sent(c.Drain(), http.MethodGet, "/networks")
	Equal(t, "reads of networks", len(reads), 1)
	Contains(t, reads[0].Path, slices.Collect(maps.Values(g.IDs()))...)
}

func TestAReadAfterAWriteSeesIt(t *testing.T) {
	g := install(t, newCloud(t), `
		resource "openstack_networking_network_v2" "n" {
		  count = 5
		  name  = "before-${count.index}"
		}
		data "openstack_networking_network_v2" "first" {
		  network_id = openstack_networking_network_v2.n[0].id
		  depends_on = [openstack_networking_network_v2.n]
		}`, openStack)
	g.Apply().OK()
	g.Edit("before", "after")
	g.Apply().OK()
	Contains(t, g.stored(`"first"`)[0], "after-0")
	Lacks(t, fmt.Sprint(g.State()), "before")
}
