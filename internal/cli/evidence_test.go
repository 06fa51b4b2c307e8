package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func newFake(t *testing.T) *Cloud {
	t.Parallel()
	return Fake(t, fakecloud.Options{Regions: []string{GRA, SBG}})
}

// buildSite makes one object of each collection.
func buildSite(hand Hand) {
	subnet := hand.Subnet("web", "10.0.0.0/24")
	router := hand.Create("routers", `"name": "edge", "external_gateway_info": {"network_id": %q}`, hand.External()).ID()
	hand.Attach(router, subnet.ID())
	hand.Create("security-groups", `"name": "web"`)
	port := hand.Create("ports", `"name": "web", "network_id": %q`, subnet.Text("network_id")).ID()
	hand.Create("floatingips", `"floating_network_id": %q, "port_id": %q`, hand.External(), port)
	hand.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": "other"`, subnet.Text("network_id"))
}

// fromRegion answers from another region's database.
func fromRegion(c *Cloud, region string) faultproxy.Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) { c.Fake.Neutron(region).ServeHTTP(w, r) }
}

// wholeList matches the request for all of a collection.
func wholeList(collection string) string {
	return `^GET /v2.0/` + collection + `\?(fields=[^&]+&)*limit=\d+$`
}

func TestAStrayListNeverShortensAnInventory(t *testing.T) {
	c := newFake(t)
	buildSite(c.Hand(GRA))
	buildSite(c.Hand(SBG))
	want := holdfast(t, c, "inventory", "--region=GRA11").exits(0).out
	for _, collection := range []string{"networks", "subnets", "ports", "routers", "floatingips", "rbac-policies", "security-groups", "security-group-rules"} {
		for name, stray := range map[string]faultproxy.Fault{"empty": faultproxy.EmptyNeutron, "another region's": fromRegion(c, SBG)} {
			c.Add(faultproxy.Rule{Region: GRA, Pattern: wholeList(collection), Times: 1, Fault: stray})
			got := holdfast(t, c, "inventory", "--region=GRA11").exits(0).out
			Equal(t, "stray answers", c.Heal(), 1)
			Equal(t, "the inventory after an "+name+" list of "+collection, got, want)
		}
	}
}

func TestAListThatOthersContradictIsNoEvidence(t *testing.T) {
	c := newFake(t)
	buildSite(c.Hand(GRA))
	for _, collection := range []string{"networks", "subnets", "ports", "routers", "security-groups", "security-group-rules"} {
		c.Add(faultproxy.Rule{Region: GRA, Pattern: wholeList(collection), Fault: faultproxy.EmptyNeutron})
		for _, command := range [][]string{{"inventory"}, {"adopt"}, {"cleanup", "--prefix=web", "--yes"}} {
			result := holdfast(t, c, command...).exits(3)
			Contains(t, result.errors, "GRA11", "contradict")
			Lacks(t, result.out, "Found nothing to adopt.", "Found nothing to delete.")
		}
		c.Heal()
	}
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)
}

func TestCleanupKeepsAnUnmarkedSubnetThatOneListLacks(t *testing.T) {
	c := newFake(t)
	hand := c.Hand(GRA)
	hand.Tag("networks/"+hand.Subnet("web", "10.0.0.0/24").Text("network_id"), `"ci"`)
	c.Add(faultproxy.Rule{Region: GRA, Pattern: wholeList("subnets"), Times: 1, Fault: fromRegion(c, SBG)})
	Contains(t, holdfast(t, c, "cleanup", "--tag=ci", "--yes").exits(0).out, "would take subnet")
	Equal(t, "objects", hand.Census(), map[string]int{"networks": 1, "subnets": 1})
}

func TestCleanupChecksEachObjectAgainBeforeItsDelete(t *testing.T) {
	for name, change := range map[string]func(hand Hand, network, port string){
		"its tag is gone": func(hand Hand, network, _ string) { hand.Tag("networks/"+network, "") },
		"it has a new subnet": func(hand Hand, network, _ string) {
			hand.Create("subnets", `"network_id": %q, "cidr": "10.1.0.0/24", "ip_version": 4`, network)
		},
		"a server took it": func(hand Hand, _, port string) {
			hand.Update("ports/"+port, `"device_owner": "compute:nova", "device_id": "a-server"`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newFake(t)
			hand := c.Hand(GRA)
			first := hand.Create("floatingips", `"floating_network_id": %q`, hand.External()).ID()
			network := hand.Create("networks", "").ID()
			port := hand.Create("ports", `"name": "p", "network_id": %q`, network).ID()
			for _, path := range []string{"floatingips/" + first, "networks/" + network, "ports/" + port} {
				hand.Tag(path, `"ci"`)
			}
			c.Add(faultproxy.Rule{Pattern: "^DELETE .*" + first, Fault: faultproxy.Before(func(*http.Request) { change(hand, network, port) })})
			Contains(t, holdfast(t, c, "cleanup", "--tag=ci", "--yes").exits(3).errors, "has changed")
			hand.Get("networks/" + network)
		})
	}
}

func TestOverlappingPagesGiveEachObjectOnce(t *testing.T) {
	c := newFake(t)
	network := c.Hand(GRA).Create("networks", `"name": "web"`).ID()
	c.Add(faultproxy.Rule{Region: GRA, Pattern: `^GET /v2.0/networks\?(fields=[^&]+&)*limit=\d+(&marker=.*)?$`, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		link := `{"networks_links": [{"rel": "next", "href": "?marker=` + network + `"}], `
		if r.URL.Query().Has("marker") {
			link = "{"
		}
		r.URL.RawQuery = ""
		page := httptest.NewRecorder()
		next.ServeHTTP(page, r)
		faultproxy.Replay(w, page, []byte(strings.Replace(page.Body.String(), "{", link, 1)))
	}})
	Equal(t, "rows", strings.Count(holdfast(t, c, "inventory").exits(0).out, network), 1)
}

func TestEveryPrefixCounts(t *testing.T) {
	c := newFake(t)
	hand := c.Hand(GRA)
	for _, name := range []string{"a-1", "b-1", "c-1"} {
		hand.Create("networks", `"name": %q`, name)
	}
	holdfast(t, c, "cleanup", "--prefix=a-", "--prefix=b-", "--yes").exits(0)
	Equal(t, "networks", len(hand.Own("networks")), 1)
	Equal(t, "the one left", hand.Own("networks")[0].Text("name"), "c-1")
	holdfast(t, c, "cleanup", "--prefix=", "--yes").exits(2)
}

func TestTheDiagramTakesAnInterfacePortWithoutARouter(t *testing.T) {
	c := newFake(t)
	network := c.Hand(GRA).Subnet("web", "10.0.0.0/24").Text("network_id")
	c.Hand(GRA).Create("ports", `"network_id": %q, "device_owner": "network:router_interface"`, network)
	Contains(t, holdfast(t, c, "inventory", "--format=mermaid").exits(0).out, "subnet<br>web")
}
