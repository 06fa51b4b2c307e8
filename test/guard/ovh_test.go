//go:build ovh

package guard

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// vRack is the configuration in which users of the OVH provider lost their subnets.
const vRack = `
resource "ovh_cloud_project_network_private" "backbone" {
  service_name = %[1]q
  name         = "backbone"
  vlan_id      = 12
  regions      = ["GRA11", "SBG7", "WAW1"]
}
resource "ovh_cloud_project_network_private_subnet" "backbone" {
  for_each     = { GRA11 = 10, SBG7 = 80, WAW1 = 150 }
  service_name = %[1]q
  network_id   = ovh_cloud_project_network_private.backbone.id
  region       = each.key
  network      = "10.0.0.0/24"
  start        = "10.0.0.${each.value}"
  end          = "10.0.0.${each.value + 60}"
}
`

// The OVH provider sends members that OVHcloud's schemas do not have.
func init() { _ = os.Unsetenv("HOLDFAST_TEST_OVH_SCHEMAS") }

const ovhSubnet = `ovh_cloud_project_network_private_subnet.backbone["GRA11"]`

func ovhError(status int, message string) faultproxy.Fault {
	return faultproxy.Answer(status, `{"class": "Client::Error", "message": "`+message+`"}`)
}

func TestOVHKeepsTheSubnetsOfAVanishedRegion(t *testing.T) {
	t.Parallel()
	c := OVH(t)
	g := install(t, c, fmt.Sprintf(vRack, c.ProjectID), "ovh/ovh").with("OVH_CLOUD_PROJECT_SERVICE=").settle()
	before := g.stored("ovh/ovh")
	type outage = fakecloud.Outage
	c.Fake.SetOutage(GRA, outage{Unlisted: true, Hidden: true, OutOfVRack: true})
	Equal(t, "what the provider plans by itself", g.Workspace.Plan().Actions[ovhSubnet], "create")

	for name, mode := range map[string]struct {
		outage
		regional faultproxy.Fault
	}{
		"vanished":              {outage{Unlisted: true, Hidden: true, OutOfVRack: true}, nil},
		"out of the vRack":      {outage{OutOfVRack: true}, nil},
		"hidden while up":       {outage{Hidden: true, OutOfVRack: true}, nil},
		"null listings":         {outage{Hidden: true, Listing: "null", OutOfVRack: true}, nil},
		"down":                  {outage{Status: "DOWN", NetworkStatus: "DOWN", OutOfVRack: true}, nil},
		"404":                   {outage{OutOfVRack: true}, ovhError(http.StatusNotFound, "Not found")},
		"HTML 404":              {outage{OutOfVRack: true}, notFound},
		"500":                   {outage{OutOfVRack: true}, ovhError(http.StatusInternalServerError, "Internal server error")},
		"an invalid region":     {outage{Unlisted: true, OutOfVRack: true}, ovhError(http.StatusBadRequest, "Invalid region parameter")},
		"an unknown project":    {outage{OutOfVRack: true}, ovhError(http.StatusNotFound, "This service does not exist")},
		"hanging regional APIs": {outage{OutOfVRack: true}, faultproxy.Hang},
	} {
		t.Log(name)
		if c.Fake.SetOutage(GRA, mode.outage); mode.regional != nil {
			c.Add(faultproxy.Rule{Region: GRA, Fault: mode.regional})
		}
		g.Apply().OK().DoesNothing().Warns("[" + ovhSubnet + "] Region GRA11 is unverified")
		Equal(t, "state", g.stored("ovh/ovh"), before)
		c.Heal()
	}

	c.Fake.SetOutage(GRA, outage{})
	g.Plan().Clean()
	c.Hand(GRA).Delete("subnets/" + g.IDs()[ovhSubnet])
	g.Apply().Quiet().Does(ovhSubnet, "create")
}

func TestOVHUnderItsOldAddress(t *testing.T) {
	t.Parallel()
	c := OVH(t)
	g := install(t, c, fmt.Sprintf(vRack, c.ProjectID), "hashicorp/ovh").settle()
	c.Fake.SetOutage(GRA, fakecloud.Outage{Unlisted: true, Hidden: true, OutOfVRack: true})
	Contains(t, g.Plan().OK().DoesNothing().Errors, "GRA11, network: 2 resources")
}
