package guard

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/peertests"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// project has what one of the provider's acceptance tests expects to find, and its steps with those filled in.
type project struct {
	guarded
	steps []string
}

var (
	imageSource    = regexp.MustCompile(`(image_source_url\s*=\s*)"[^"]*"`)
	lookupVolume   = regexp.MustCompile(`name = "(tf-acc-volume[^"]+)"`)
	lookupSnapshot = regexp.MustCompile(`data "openstack_(blockstorage|sharedfilesystem)_snapshot_v\d" "\w+" {\s*name = "([^"]+)"`)
)

func theirProject(t *testing.T, test peertests.Test) project {
	t.Helper()
	c := WithNeighbours(t)
	if needsAdmin(test) {
		c = c.Admin()
	}
	// Whatever is not on loopback goes to this server, which has an image at every URL.
	internet := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1024)) }))
	t.Cleanup(internet.Close)
	g := prepare(t, c, "", openStack).with("HTTP_PROXY="+internet.URL, "HTTPS_PROXY="+internet.URL,
		"OS_IMAGE_NAME=cirros", "OS_FLAVOR_NAME=small", "OS_POOL_NAME=Ext-Net", "HOLDFAST_OUTAGE_TIMEOUT=60s")
	g.Run("init").OK()

	const separator = "\x00"
	steps := imageSource.ReplaceAllString(strings.Join(test.Steps, separator), `$1"http://images.invalid/disk.img"`)
	for text, fill := range expectations(t, c) {
		if strings.Contains(steps, text) {
			steps = strings.ReplaceAll(steps, text, fill())
		}
	}
	if found := lookupVolume.FindStringSubmatch(steps); found != nil {
		c.Neighbours(GRA).AvailableVolume(found[1])
	}
	if found := lookupSnapshot.FindStringSubmatch(steps); found != nil {
		makeSnapshot(c.Neighbours(GRA), found[1], found[2])
	}
	return project{g, cloud.Each(strings.Split(steps, separator), withoutRaces)}
}

// withoutRaces makes the subnets one by one, and the ports after them. In many configurations that order is open,
// and it decides which range a subnet gets from a pool, and whether a port gets an address.
func withoutRaces(config string) string {
	file, problems := hclwrite.ParseConfig([]byte(config), "main.tf", hcl.InitialPos)
	if problems.HasErrors() { // the CLI reports them
		return config
	}
	const subnet, port = "openstack_networking_subnet_v2", "openstack_networking_port_v2"
	var subnets []hclwrite.Tokens
	for _, typeName := range []string{subnet, port} {
		for _, block := range file.Body().Blocks() {
			if block.Type() != "resource" || block.Labels()[0] != typeName {
				continue
			}
			if block.Body().GetAttribute("depends_on") == nil {
				block.Body().SetAttributeRaw("depends_on", hclwrite.TokensForTuple(subnets))
			}
			if typeName == subnet {
				subnets = append(subnets, hclwrite.TokensForIdentifier(strings.Join(block.Labels(), ".")))
			}
		}
	}
	return string(file.Bytes())
}

// chosenImageID is one that a configuration asks for. Glance gives out an ID only once.
const chosenImageID = "c1efdf94-9a1a-4401-88b8-d616029d2551"

// expectations give what takes the place of a text in a configuration.
func expectations(t *testing.T, c *Cloud) map[string]func() string {
	fixed := func(text string) func() string { return func() string { return text } }
	first := func(service fakecloud.Service, list, field string) func() string {
		return func() string { return c.Neighbours(GRA).Do(service, http.MethodGet, list, "").Text(field) }
	}
	return map[string]func() string{
		"{{OS_REGION_NAME}}":          fixed(GRA),
		"{{OS_POOL_NAME}}":            fixed("Ext-Net"),
		"{{OS_FLAVOR_NAME}}":          fixed("small"),
		`"default_sg_1"`:              func() string { return hiddenPort(c.Hand(GRA)) },
		`name = "nova"`:               fixed(`name = "compute"`),
		`name = "glance"`:             fixed(`name = "image"`),
		`"geneve"`:                    fixed(`"vxlan"`),
		`network_type = "local"`:      fixed(`network_type = "vlan"` + "\n" + `physical_network = "vrack"`),
		`physical_network = "public"`: fixed(`name = openstack_networking_segment_v2.segment_1.name`),
		`"RegionOne"`:                 fixed(`"` + GRA + `"`),
		chosenImageID:                 uuid.NewString,
		"dhss_false":                  fixed("default"),
		"m1.acctest":                  fixed("small"),
		"{{OS_HYPERVISOR_HOSTNAME}}":  fixed("fake"),
		"{{OS_FLAVOR_ID}}":            first(fakecloud.Nova, "flavors", "flavors.0.id"),
		"{{OS_IMAGE_ID}}":             first(fakecloud.Glance, "images?name=cirros", "images.0.id"),
		"{{OS_EXTGW_ID}}":             func() string { return c.Hand(GRA).External() },
		"{{OS_NETWORK_ID}}":           func() string { return c.Hand(GRA).Subnet("private", "10.77.0.0/24").Text("network_id") },
		"{{OS_LB_FLAVOR_NAME}}":       func() string { return balancerFlavor(t, c.Admin().Neighbours(GRA)) },
	}
}

// hiddenPort makes a port with two groups, which the tests of an association look up. It gives the first one's name.
func hiddenPort(hand Hand) string {
	first := hand.Create("security-groups", `"name": "default_sg_1"`).ID()
	second := hand.Create("security-groups", `"name": "default_sg_2"`).ID()
	network := hand.Create("networks", `"name": "hidden"`).ID()
	hand.Create("ports", `"name": "hidden_port_1", "network_id": %q, "security_groups": [%q, %q]`, network, first, second)
	return `"default_sg_1"`
}

// keystoneName matches the names that many tests use, and that Keystone gives out only once.
var keystoneName = regexp.MustCompile(`\bname\s*=\s*"(project|user|role|group)_\d`)

func withOwnNames(test peertests.Test) peertests.Test {
	suffix := "-" + uuid.NewString()[:8]
	test.Steps = cloud.Each(test.Steps, func(config string) string { return keystoneName.ReplaceAllString(config, "${0}"+suffix) })
	return test
}

// prerequisites are what only an admin can make, by a text in the configurations that need it.
var prerequisites = map[string]string{
	`"admins"`: `resource "openstack_identity_group_v3" "it" { name = "admins" }`,
	`"lb.acctest"`: `
		resource "openstack_lb_flavorprofile_v2" "it" {
		  name          = "lb.acctest"
		  provider_name = "amphora"
		  flavor_data   = jsonencode({ loadbalancer_topology = "SINGLE" })
		}`,
	`resource "openstack_identity_limit_v3"`: `
		data "openstack_identity_service_v3" "it" { name = "image" }
		resource "openstack_identity_registered_limit_v3" "it" {
		  service_id    = data.openstack_identity_service_v3.it.id
		  resource_name = "image_count_total"
		  default_limit = 5
		}`,
}

// provide makes the test's prerequisite, if it has one.
func provide(t *testing.T, test peertests.Test) (remove func()) {
	for text, config := range prerequisites {
		if strings.Contains(strings.Join(test.Steps, ""), text) {
			admin := install(t, WithNeighbours(t).Admin(), config, openStack).Workspace
			admin.Apply().OK()
			return func() { admin.Destroy().OK() }
		}
	}
	return func() {}
}

// balancerFlavor gives the name of a new one.
func balancerFlavor(t *testing.T, admin Neighbours) string {
	name := uuid.NewString()
	profile := admin.Do(fakecloud.Octavia, http.MethodPost, "lbaas/flavorprofiles",
		`{"flavorprofile": {"name": %q, "provider_name": "amphora", "flavor_data": "{}"}}`, name).Text("flavorprofile.id")
	t.Cleanup(func() { admin.Delete(fakecloud.Octavia, "lbaas/flavorprofiles/"+profile) })
	flavor := admin.Do(fakecloud.Octavia, http.MethodPost, "lbaas/flavors", `{"flavor": {"name": %q, "flavor_profile_id": %q}}`, name, profile).Text("flavor.id")
	t.Cleanup(func() { admin.Delete(fakecloud.Octavia, "lbaas/flavors/"+flavor) })
	return name
}

// makeSnapshot is for the two types that have a data source and no resource.
func makeSnapshot(hand Neighbours, group, name string) {
	if group == "blockstorage" {
		volume := hand.Available(fakecloud.Cinder, "volumes", `"size": 1`)
		hand.Available(fakecloud.Cinder, "snapshots", `"name": %q, "volume_id": %q`, name, volume)
		return
	}
	share := hand.Available(fakecloud.Manila, "shares", `"size": 1, "share_proto": "NFS"`)
	hand.Available(fakecloud.Manila, "snapshots", `"name": %q, "share_id": %q`, name, share)
}
