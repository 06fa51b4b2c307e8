package engine

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func networkIn(region string) string {
	return fmt.Sprintf("resource \"holdfast_network\" %q {\n region = %[1]q\n}\n", region)
}

func cloudsFile(t *testing.T, text string, args ...any) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "clouds.yaml")
	Must(t, os.WriteFile(path, fmt.Appendf(nil, text, args...), 0o600))
	return []string{"OS_CLOUD=test", "OS_CLIENT_CONFIG_FILE=" + path}
}

func TestAnEndpointOverrideBelongsToOneRegion(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		override := "OS_NETWORK_ENDPOINT_OVERRIDE=" + c.URL + "/neutron/" + GRA
		c.Workspace(networkIn(SBG)).With(override, "OS_REGION_NAME=").Apply().Fails("names no region", "OS_REGION_NAME")

		// Another default region does not inherit it, whether it comes from the environment or from clouds.yaml.
		const elsewhere = `provider "holdfast" { region = "SBG7" }` + "\n" + `resource "holdfast_network" "n" {}`
		c.Workspace(elsewhere).With(override).Converge()
		c.Workspace(elsewhere).With(cloudsFile(t, "clouds: {test: {region_name: GRA11, network_endpoint_override: %q}}", c.URL+"/neutron/"+GRA)...).Converge()
		Equal(t, "networks in GRA11", len(c.Hand(GRA).Own("networks")), 0)
		Equal(t, "networks in SBG7", len(c.Hand(SBG).Own("networks")), 2)
	})
}

func TestAnOverrideWithoutARegionMeansTheOnlyOne(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		c.Refuse(GRA)
		unplaced := []string{"OS_NETWORK_ENDPOINT_OVERRIDE=" + c.URL + "/neutron/" + GRA, "OS_REGION_NAME="}
		c.Workspace(`resource "holdfast_network" "n" {}`).With(unplaced...).Converge()
		c.Workspace(networkIn(SBG)).With(unplaced...).Apply().Fails("not in the service catalog")
		Equal(t, "networks", len(c.Hand(GRA).Own("networks")), 1)
	})
}

func TestOneRegionsKeystoneBlocksNoOther(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(networkIn(GRA) + networkIn(SBG))
		w.Apply().OK()
		before := w.IDs()
		c.Add(faultproxy.Rule{Pattern: "/keystone/", Fault: faultproxy.Hang})
		down := w.With(cloudsFile(t, `clouds: {test: {regions: [{name: GRA11, values: {auth: {auth_url: %q, username: %q, password: %q, project_id: %q}}}, {name: SBG7, values: {auth: {auth_url: %q}}}]}}`,
			c.URL+"/keystone/v3", c.User, fakecloud.Password, c.ProjectID, c.URL+"/v3")...)
		down.Edit(`region = "SBG7"`, "region = \"SBG7\"\n name = \"renamed\"")
		applied := down.Apply().OK().Does("holdfast_network.SBG7", "update").Warns("Region GRA11 is unverified: Keystone is unavailable")
		Lacks(t, applied.Warnings, SBG)

		down.Forget("holdfast_network.SBG7")
		down.Import("holdfast_network.SBG7", before["holdfast_network.SBG7"]).OK()
		Equal(t, "IDs", w.IDs(), before)
	})
}

func TestOnlyANeededAnswerCountsAgainstAService(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
		// The later networks are read well after the guessed list has failed.
		w := c.Workspace(`resource "holdfast_network" "n" { count = 12 }
			resource "holdfast_router" "r" { depends_on = [holdfast_network.n] }
			resource "holdfast_security_group" "g" { depends_on = [holdfast_router.r] }`)
		w.Apply().OK()
		for name, rule := range map[string]faultproxy.Rule{
			"a guessed list is denied": {Pattern: `GET /v2.0/subnets\?`, Fault: denying.Fault},
			"a guessed list hangs":     {Pattern: `GET /v2.0/subnets\?`, Fault: faultproxy.Hang},
			"a shared list fails":      {Pattern: `GET /v2.0/networks\?`, Fault: unavailable},
			"a shared list hangs":      {Pattern: `GET /v2.0/networks\?`, Fault: faultproxy.Hang},
		} {
			c.Run(t, name, func(t *testing.T, c *inprocess.Cloud) {
				c.Add(faultproxy.Rule{Pattern: `GET /v2.0/(routers/|subnets\?)`, Fault: faultproxy.Delay(time.Second)})
				c.Add(rule)
				w.Copy(c).Plan().Clean()
				Equal(t, "whether the list was asked for", len(Sent(c.Drain(), http.MethodGet, "/subnets?")) > 0, true)
			})
		}
	})
}

func TestAMissingExtensionIsNoOutage(t *testing.T) {
	const uuid = `"3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"`
	for extension, needing := range map[string][][2]string{
		"router":         {{"router", ""}, {"floating_ip", ""}, {"router_interface", "router_id = " + uuid + "; subnet_id = " + uuid}},
		"rbac-policies":  {{"network_share", "network_id = " + uuid + `; target_project_id = "other"`}},
		"security-group": {{"security_group", ""}, {"port", "network_id = " + uuid + "; security_group_ids = [" + uuid + "]"}},
		"qos":            {{"network", "qos_policy_id = " + uuid}, {"router", `external_network = "Ext-Net"; gateway_size = "m"`}},
	} {
		t.Run(extension, func(t *testing.T) {
			inprocess.Fake(t, without(extension), func(t *testing.T, c *inprocess.Cloud) {
				w := c.Workspace(SmallNetwork + `data "holdfast_inventory" "all" {
					filter     = { name_prefix = "n" }
					depends_on = [holdfast_network.n]
				}`)
				w.Converge().Quiet()
				for _, resource := range needing {
					c.Workspace(Resource(resource[0], 0, resource[1])).Plan().Fails("lacks Neutron's " + extension + " extension")
				}
				c.Hand(GRA).Delete("subnets/" + w.IDs()["holdfast_subnet.s"])
				w.Converge().Does("holdfast_subnet.s", "create")
				w.Destroy().OK()
			})
		})
	}
}

func TestAnObjectWhoseExtensionIsTurnedOffIsHeld(t *testing.T) {
	inprocess.Neutron(t, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(SmallNetwork + `resource "holdfast_router" "r" {}
			resource "holdfast_security_group" "g" {}`)
		w.Apply().OK()
		before := w.IDs()
		c.Add(faultproxy.Rule{Pattern: "/v2.0/(routers|security-group)", Fault: faultproxy.NeutronError(http.StatusNotFound, "HTTPNotFound", "The resource could not be found.")})
		c.Add(faultproxy.Rule{Pattern: "/v2.0/extensions", Fault: faultproxy.Answer(http.StatusOK, `{"extensions": [{"alias": "external-net"}]}`)})
		applied := w.Edit(`name = "n"`, `name = "renamed"`).Apply().OK().Does("holdfast_network.n", "update").Warns("router extension", "security-group extension")
		Lacks(t, applied.Warnings, "holdfast_network", "holdfast_subnet")
		Equal(t, "IDs", w.IDs(), before)
	})
}

func TestAFailedPolicyLookupIsNotRepeated(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}, OVH: true}, func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(`resource "holdfast_router" "r" {
			count            = 12
			external_network = "Ext-Net"
			gateway_size     = "m"
		}`)
		w.Apply().OK()
		c.Add(faultproxy.Rule{Pattern: "/qos/", Fault: faultproxy.Answer(http.StatusForbidden, "<h1>Forbidden</h1>")})
		w.Plan().Clean()
		Equal(t, "lookups", c.Heal(), 1)
	})
}
