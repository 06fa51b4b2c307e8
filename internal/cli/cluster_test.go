package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// project has what its clusters share: a router, and a group for their administrators.
type project struct {
	*Cloud
	hand           Hand
	neighbours     Neighbours
	router, admins string
}

func newProject(c *Cloud) project {
	hand := c.Hand(GRA)
	return project{
		c, hand, c.Neighbours(GRA), hand.Create("routers", `"name": "shared", "external_gateway_info": {"network_id": %q}`, hand.External()).ID(),
		hand.Create("security-groups", `"name": "admins"`).ID(),
	}
}

type cluster struct{ network, worker, balancer, volume string }

// cluster is named as Cluster API, the cloud controller and CSI do it. The real stack has no Cinder.
func (p project) cluster(name string, number int) (made cluster) {
	subnet := p.hand.Subnet("k8s-clusterapi-cluster-"+name, fmt.Sprintf("10.%d.0.0/24", number))
	made.network = subnet.Text("network_id")
	p.hand.Attach(p.router, subnet.ID())
	p.hand.Route("add", p.router, fmt.Sprintf("172.16.%d.0/24", number), fmt.Sprintf("10.%d.0.99", number))

	group := func(name string) string { return p.hand.Create("security-groups", `"name": %q`, name).ID() }
	workers, control, balanced := group("k8s-cluster-"+name+"-secgroup-worker"), group("k8s-cluster-"+name+"-secgroup-controlplane"), group("lb-sg-"+uuid.NewString())
	for _, pair := range [][2]string{{workers, control}, {control, workers}} {
		p.hand.Create("security-group-rules", `"security_group_id": %q, "direction": "ingress", "remote_group_id": %q`, pair[0], pair[1])
	}
	port := p.hand.Create("ports", `"name": "md-0", "network_id": %q, "security_groups": [%q, %q, %q]`, made.network, workers, balanced, p.admins).ID()
	made.worker = p.neighbours.Server(fmt.Sprint("md-", number), `"port": %q`, port).ID()
	first := p.neighbours.Server(name+"-control-plane", `"uuid": %q`, made.network).ID()

	balancer := p.neighbours.LoadBalancer("kube_service_default_web", subnet.ID())
	made.balancer = balancer.ID()
	p.neighbours.BalancerPart(made.balancer, "listeners", `"loadbalancer_id": %q, "protocol": "TCP", "protocol_port": 80`, made.balancer)
	p.hand.Create("floatingips", `"floating_network_id": %q, "port_id": %q`, p.hand.External(), balancer.Text("vip_port_id"))
	p.hand.Create("floatingips", `"floating_network_id": %q, "description": "Floating IP for Kubernetes external service default/old from cluster %s"`, p.hand.External(), name)
	if p.Fake != nil {
		made.volume = p.neighbours.Volume("pvc-" + uuid.NewString())
		p.neighbours.AttachVolume(made.worker, made.volume, false)
		p.neighbours.AttachVolume(first, p.neighbours.Volume(""), true)
	}
	return made
}

// everything is the ID of each object in the project, asked for past the code under test.
func (p project) everything() (ids []string) {
	var objects []Object
	for _, collection := range []string{"networks", "subnets", "ports", "routers", "floatingips", "security-groups", "security-group-rules"} {
		objects = append(objects, p.hand.Own(collection)...)
	}
	objects = slices.Concat(objects, p.neighbours.Do(fakecloud.Nova, http.MethodGet, "servers", "").List("servers"),
		p.neighbours.Do(fakecloud.Octavia, http.MethodGet, "lbaas/loadbalancers", "").List("loadbalancers"))
	if p.Fake != nil {
		objects = append(objects, p.neighbours.Do(fakecloud.Cinder, http.MethodGet, "volumes", "").List("volumes")...)
	}
	for _, object := range objects {
		ids = append(ids, object.ID())
	}
	for _, route := range p.hand.Get("routers/" + p.router).List("routes") {
		ids = append(ids, route.Text("destination"))
	}
	return slices.Sorted(slices.Values(ids))
}

const allWorkloads = "--with=servers,load-balancers,volumes"

func ofBlue(command string, more ...string) []string {
	return append([]string{command, "--region=GRA11", "--match=*[- ]blue", "--match=*-blue-*", "--attached"}, more...)
}

func TestCleaningOneClusterLeavesTheOtherWhole(t *testing.T) {
	t.Parallel()
	p := newProject(WithNeighbours(t))
	p.cluster("green", 1)
	green := p.everything()
	blue := p.cluster("blue", 2)

	refused := holdfast(t, p.Cloud, ofBlue("cleanup", "--yes", "--with=volumes")...).exits(1)
	Contains(t, refused.out, "server "+blue.worker+" md-2 ACTIVE only --with servers deletes it", "only --with load-balancers deletes it")
	Contains(t, holdfast(t, p.Cloud, "cleanup", "--region=GRA11", "--prefix=k8s-clusterapi-cluster-blue", "--yes").exits(1).out,
		"load_balancer "+blue.balancer+" kube_service_default_web")
	Equal(t, "writes", Sent(p.Drain(), "WRITE", ""), nil)

	// Each run is interrupted as its first write takes effect, so one is run again after every step.
	runs := 0
	for done := false; !done; runs++ {
		ctx, interrupt := context.WithCancel(t.Context())
		p.Add(faultproxy.Rule{Pattern: "^(DELETE|PUT|POST .*metadata)", Fault: faultproxy.AfterCommit(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			interrupt()
			faultproxy.Reset(w, r, next)
		})})
		done = holdfastUntil(ctx, t, p.Cloud, ofBlue("cleanup", "--yes", allWorkloads)...).exits(0, 3).exit == 0
		interrupt()
		if p.Heal(); runs > 100 {
			t.Fatal("the cleanup makes no progress")
		}
	}
	t.Logf("%d runs", runs)
	Equal(t, "what is left", p.everything(), green)

	// The last cluster takes what it alone uses by now, and still not the router.
	holdfast(t, p.Cloud, "cleanup", "--region=GRA11", "--match=*green*", "--attached", "--yes", allWorkloads).exits(0)
	Equal(t, "objects", p.hand.Census(), map[string]int{"routers": 1})
}

func TestTheInventoryOfAClusterSaysWhyAndWhose(t *testing.T) {
	p := newProject(newFake(t))
	green, blue := p.cluster("green", 1), p.cluster("blue", 2)
	state := filepath.Join(t.TempDir(), "prod.tfstate")
	Must(t, os.WriteFile(state, fmt.Appendf(nil, `{"version": 4, "resources": [{"mode": "managed", "type": "openstack_compute_instance_v2", "name": "worker",
		"instances": [{"attributes": {"id": %q}}]}]}`, blue.worker), 0o600))

	byID, types := map[string]Object{}, map[string]int{}
	for _, object := range holdfast(t, p.Cloud, ofBlue("inventory", "--json", "--state", state)...).exits(0).json().List("objects") {
		byID[object.ID()] = object
		types[strings.TrimPrefix(object.Text("type"), "holdfast_")]++
	}
	Equal(t, "types", types, map[string]int{
		"network": 1, "subnet": 1, "router_interface": 1, "router_route": 1, "security_group": 3, "security_group_rule": 8, "port": 3,
		"floating_ip": 2, "server": 2, "load_balancer": 1, "volume": 2,
	})
	Equal(t, "the network's reason", byID[blue.network].Text("reason"), "its name matches *[- ]blue")
	Contains(t, byID[blue.volume].Text("reason"), "used only by the selection", "md-2")
	Equal(t, "the worker's state", byID[blue.worker].Text("state"), "openstack_compute_instance_v2.worker of file "+state)

	table := holdfast(t, p.Cloud, ofBlue("inventory")...).exits(0).out
	Contains(t, table, "WHY STATE", "GRA11 volume "+blue.volume)
	Lacks(t, table, green.network, green.worker, p.admins)
	diagram := holdfast(t, p.Cloud, ofBlue("inventory", "--format=mermaid")...).exits(0).out
	Contains(t, diagram, `[/"server<br>md-2<br>ACTIVE"\]`, `{"load balancer<br>`, `[("volume<br>pvc-`, `{{"router<br>shared`)
	Lacks(t, diagram, "octavia-lb", "green")

	Contains(t, holdfast(t, p.Cloud, ofBlue("cleanup", "--yes", allWorkloads, "--state", state)...).exits(1).errors, "md-2", "in the way")
	Equal(t, "writes", Sent(p.Drain(), "WRITE", ""), nil)
}

func TestAttachedNeverClimbsToWhatOthersUse(t *testing.T) {
	for name, share := range map[string]func(p project, blue, green cluster) (inTheWay string){
		"a bastion on both networks": func(p project, blue, green cluster) string {
			return p.neighbours.Server("bastion", `"uuid": %q}, {"uuid": %q`, blue.network, green.network).ID()
		},
		"another project's port": func(p project, blue, _ cluster) string {
			p.hand.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": %q`, blue.network, p.Partner().ProjectID)
			return p.Partner().Hand(GRA).Create("ports", `"network_id": %q`, blue.network).ID()
		},
		"a port of a service that Holdfast does not know": func(p project, blue, _ cluster) string {
			return p.hand.Create("ports", `"network_id": %q, "device_owner": "manila:share", "device_id": "a-share"`, blue.network).ID()
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(newFake(t))
			inTheWay := share(p, p.cluster("blue", 2), p.cluster("green", 1))
			blockers := holdfast(t, p.Cloud, ofBlue("cleanup", "--yes", "--json", allWorkloads)...).exits(1).json().List("blockers")
			Equal(t, "blockers", len(blockers), 1)
			Equal(t, "what is in the way", blockers[0].ID(), inTheWay)
			Equal(t, "writes", Sent(p.Drain(), "WRITE", ""), nil)
		})
	}
}

// The amphora driver's ports are in Octavia's project, on the cluster's network.
func TestAnAmphorasPortGoesWithItsLoadBalancer(t *testing.T) {
	p := newProject(newFake(t))
	blue := p.cluster("blue", 2)
	address := p.neighbours.SettledBalancer(blue.balancer).Text("vip_address")
	octavia := p.As(Account{User: "admin", ProjectID: p.Partner().ProjectID})
	octavia.Hand(GRA).Create("ports", `"name": "octavia-lb-vrrp-1", "network_id": %q, "device_owner": "compute:nova", "device_id": "amphora",
		"allowed_address_pairs": [{"ip_address": %q}]`, blue.network, address)
	Equal(t, "blockers", holdfast(t, p.Cloud, ofBlue("cleanup", "--json", allWorkloads)...).exits(0).json().List("blockers"), nil)
}

func TestAServerIsSparedWithTheVolumeThatItWouldTakeAlong(t *testing.T) {
	p := newProject(newFake(t))
	p.cluster("blue", 2)
	Contains(t, holdfast(t, p.Cloud, "cleanup", "--prefix=blue-", "--with=servers,volumes", "--yes").exits(0).out, "it would take volume")
	Equal(t, "writes", Sent(p.Drain(), "WRITE", ""), nil)
}

func TestAServiceThatCannotBeCheckedIsNoAllClear(t *testing.T) {
	for name, fail := range map[string]func(c *Cloud){
		"down": func(c *Cloud) {
			c.Add(faultproxy.Rule{Service: fakecloud.Nova, Fault: faultproxy.Answer(http.StatusNotFound, "<html>")})
		},
		"out of the catalog": func(c *Cloud) { c.Unlist(GRA, fakecloud.Nova) },
		"a cell is down": func(c *Cloud) {
			c.Add(faultproxy.Rule{Service: fakecloud.Nova, Pattern: "servers/detail", Fault: faultproxy.Answer(http.StatusOK, `{"servers": []}`)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(newFake(t))
			blue := p.cluster("blue", 2)
			fail(p.Cloud)
			result := holdfast(t, p.Cloud, "inventory", "--region=GRA11", "--json").exits(3)
			Equal(t, "the service", result.json().Text("unanswered.0.service"), "compute")
			Contains(t, result.out, blue.network, blue.balancer)
			holdfast(t, p.Cloud, ofBlue("cleanup", "--yes", allWorkloads)...).exits(3)
			Contains(t, holdfast(t, p.Cloud, "cleanup", "--region=GRA11", "--prefix=md-0", "--yes").exits(1).errors, "belongs to server "+blue.worker)
			Equal(t, "writes", Sent(p.Drain(), "WRITE", ""), nil)
		})
	}
}

func TestACloudWithoutTheOtherServicesIsComplete(t *testing.T) {
	t.Parallel()
	bare := Fake(t, fakecloud.Options{Regions: []string{GRA}, Without: []string{"router", "security-group", "rbac-policies", "qos", "trunk"}})
	bare.Unlist(GRA, fakecloud.Neighbours...)
	for _, c := range []*Cloud{bare, OVH(t)} {
		network := c.Hand(GRA).Subnet("k8s-clusterapi-cluster-blue", "10.0.0.0/24").Text("network_id")
		Contains(t, holdfast(t, c, ofBlue("inventory")...).exits(0).out, network)
		holdfast(t, c, "adopt").exits(0)
		holdfast(t, c, ofBlue("cleanup", "--yes", allWorkloads)...).exits(0)
		Equal(t, "networks", c.Hand(GRA).Own("networks"), nil)
	}
}

func TestAnInventoryTakesRequestsByKindAndPage(t *testing.T) {
	p := newProject(newFake(t))
	p.cluster("blue", 2)
	inventory := func() (objects, requests int) {
		p.Drain()
		return len(holdfast(t, p.Cloud, ofBlue("inventory", "--json")...).exits(0).json().List("objects")), len(p.Drain())
	}
	_, few := inventory()
	for i := range 334 {
		network := p.hand.Subnet(fmt.Sprint("a-blue-", i), "10.9.0.0/24").Text("network_id")
		p.hand.Create("ports", `"network_id": %q`, network)
		p.neighbours.AttachVolume(p.neighbours.Server("node", `"uuid": %q`, network).ID(), p.neighbours.Volume("pvc"), false)
	}
	objects, many := inventory()
	t.Logf("%d objects took %d requests, and one small cluster %d", objects, many, few)
	if objects < 2000 || many > few+5 {
		t.Fatal("that is more than a request for each further page")
	}
}
