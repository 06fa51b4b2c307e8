// Command demo tells the lost-subnet story with the real CLI on the fake cloud, and then shows the guard. It
// needs no account, and fails if any step ends otherwise than it says.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
)

var regions = []string{"GRA11", "SBG7", "WAW1"}

func main() {
	cli := flag.String("cli", "tofu", "the tofu or terraform to run")
	provider := flag.String("provider", "", "the folder with the provider's binary")
	peers := flag.String("peers", "", "the folder with the OpenStack provider's binary, to show the guard with that too")
	flag.Parse()
	if err := run(*cli, *provider, *peers); err != nil {
		fmt.Fprintln(os.Stderr, "The demo failed:", err)
		os.Exit(1)
	}
}

func run(cli, provider, peers string) error {
	fake := fakecloud.New(fakecloud.Options{Regions: regions, OVH: true})
	proxy, err := faultproxy.Listen(faultproxy.Fronting(fake, regions))
	if err != nil {
		return err
	}
	defer proxy.Close()
	dir, err := os.MkdirTemp("", "holdfast-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	project := fake.ProjectID("demo")
	s := &stage{cli: cli, dir: dir, env: []string{
		"HOME=" + dir, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_CONFIG_FILE=" + filepath.Join(dir, "cli.tfrc"),
		"OVH_ENDPOINT=" + proxy.URL + "/1.0", "OVH_CLOUD_PROJECT_SERVICE=" + project, "OVH_APPLICATION_KEY=" + fakecloud.ApplicationKey,
		"OVH_APPLICATION_SECRET=" + fakecloud.ApplicationSecret, "OVH_CONSUMER_KEY=" + fakecloud.ConsumerKey,
	}}
	provider, s.err = filepath.Abs(provider)
	s.holdfast = filepath.Join(provider, "terraform-provider-holdfast")
	overrides := fmt.Sprintf("%q = %q\n", "holdfast/holdfast", provider)
	if peers != "" {
		overrides += fmt.Sprintf("%q = %q\n", "hashicorp/openstack", peers)
	}
	s.write("cli.tfrc", "provider_installation {\n dev_overrides {\n"+overrides+"}\n}\n")

	lostSubnet(s, fake, project)
	if peers == "" {
		guardedLookup(s, fake)
		s.tell("The guard does the same for the official providers' resources. `make demo-guard` builds the OpenStack provider and shows it.")
	} else {
		s.env = append(s.env, "HOLDFAST_API=ovh", "OS_AUTH_URL="+proxy.URL+"/v3", "OS_USERNAME=demo", "OS_PASSWORD="+fakecloud.Password, "OS_PROJECT_ID="+project)
		guardedPeer(s, proxy)
	}
	return s.err
}

var vanished = fakecloud.Outage{Unlisted: true, Hidden: true, OutOfVRack: true}

func lostSubnet(s *stage, fake *fakecloud.Cloud, project string) {
	example, err := os.ReadFile("examples/stories/vrack/main.tf")
	s.err = cmp.Or(s.err, err)
	s.write("main.tf", string(example)+`output "subnets" { value = join(" ", values(holdfast_subnet.backbone)[*].id) }`+"\n")

	s.tell("1. One vRack network with a subnet in each of three regions, on a stand-in for OVHcloud.")
	s.show("Apply complete", "apply", "-auto-approve")
	subnets := append(strings.Fields(s.quietly("output", "-raw", "subnets")), "", "", "")

	s.tell("2. Say the subnets are in no state. Import them by the IDs that OVHcloud shows.")
	s.quietly("state", "rm", "holdfast_subnet.backbone")
	for i, region := range regions {
		s.show("Import successful", "import", fmt.Sprintf("holdfast_subnet.backbone[%q]", region), project+"/"+fakecloud.VRack+"_12/"+subnets[i])
	}
	s.quietly("apply", "-auto-approve") // brings the output up to date
	s.show("No changes.", "plan")

	s.tell("3. GRA11 vanishes: it is in no list, and all its objects answer 404. The state holds.")
	fake.SetOutage("GRA11", vanished)
	s.show("Region GRA11 is unverified", "plan")

	s.tell("4. A change in SBG7 applies all the same.")
	s.write("router.tf", "resource \"holdfast_router\" \"edge\" {\n region = \"SBG7\"\n name = \"edge\"\n}\n")
	s.show("1 added, 0 changed, 0 destroyed", "apply", "-auto-approve")

	s.tell("5. GRA11 returns. Nothing was lost, and nothing is created twice.")
	fake.SetOutage("GRA11", fakecloud.Outage{})
	s.show("No changes.", "plan", "-detailed-exitcode")
}

func guardedLookup(s *stage, fake *fakecloud.Cloud) {
	s.tell("6. Real configurations have data sources too. One in a dead region fails the plan for every region.")
	s.write("lookup.tf", "data \"holdfast_network\" \"public\" {\n region = \"GRA11\"\n filter = { name = \"Ext-Net\" }\n}\n")
	s.quietly("apply", "-auto-approve")
	fake.SetOutage("GRA11", vanished)
	s.showFailure("plan")

	s.tell("7. Under the guard it keeps its last result, and the plan goes through.")
	s.showGuarded("1 data source", "plan", "-detailed-exitcode")
}

func guardedPeer(s *stage, proxy *faultproxy.Proxy) {
	s.tell("6. A server of the official OpenStack provider joins in GRA11. Then a proxy in front of Nova answers 404.")
	s.write("server.tf", `resource "openstack_compute_instance_v2" "db" {
	  region      = "GRA11"
	  name        = "db"
	  image_name  = "cirros"
	  flavor_name = "small"
	  network { uuid = holdfast_subnet.backbone["GRA11"].network_id }
	}`)
	s.show("1 added", "apply", "-auto-approve")
	proxy.Add(faultproxy.Rule{Service: fakecloud.Nova, Fault: faultproxy.Answer(http.StatusNotFound, "<h1>Not Found</h1>")})

	s.tell("7. That provider forgets the server, and plans a second one.")
	s.show("1 to add", "plan")

	s.tell("8. Under the guard the server stays in the state.")
	s.showGuarded("GRA11, compute: 1 resource", "plan", "-detailed-exitcode")
}
