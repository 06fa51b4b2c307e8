// Command demo tells the lost-subnet story with the real CLI on the fake cloud. It needs no account, and
// fails if any step ends otherwise than it says.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
)

var regions = []string{"GRA11", "SBG7", "WAW1"}

func main() {
	cli := flag.String("cli", "tofu", "the tofu or terraform to run")
	provider := flag.String("provider", "", "the folder with the provider's binary")
	flag.Parse()
	if err := run(*cli, *provider); err != nil {
		fmt.Fprintln(os.Stderr, "The demo failed:", err)
		os.Exit(1)
	}
}

// stage is a scratch folder and a cloud. After a step has failed, the rest do nothing.
type stage struct {
	cli, dir string
	env      []string
	err      error
}

func run(cli, provider string) error {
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
	example, err := os.ReadFile("examples/stories/vrack/main.tf")
	if err != nil {
		return err
	}
	project := fake.ProjectID("demo")
	s := &stage{cli: cli, dir: dir, env: []string{
		"HOME=" + dir, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_CONFIG_FILE=" + filepath.Join(dir, "cli.tfrc"),
		"OVH_ENDPOINT=" + proxy.URL + "/1.0", "OVH_CLOUD_PROJECT_SERVICE=" + project, "OVH_APPLICATION_KEY=" + fakecloud.ApplicationKey,
		"OVH_APPLICATION_SECRET=" + fakecloud.ApplicationSecret, "OVH_CONSUMER_KEY=" + fakecloud.ConsumerKey,
	}}
	provider, s.err = filepath.Abs(provider)
	s.write("cli.tfrc", fmt.Sprintf("provider_installation {\n dev_overrides { \"holdfast/holdfast\" = %q }\n}\n", provider))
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
	fake.SetOutage("GRA11", fakecloud.Outage{Unlisted: true, Hidden: true, OutOfVRack: true})
	s.show("Region GRA11 is unverified", "plan")

	s.tell("4. A change in SBG7 applies all the same.")
	s.write("router.tf", "resource \"holdfast_router\" \"edge\" {\n region = \"SBG7\"\n name = \"edge\"\n}\n")
	s.show("1 added, 0 changed, 0 destroyed", "apply", "-auto-approve")

	s.tell("5. GRA11 returns. Nothing was lost, and nothing is created twice.")
	fake.SetOutage("GRA11", fakecloud.Outage{})
	s.show("No changes.", "plan", "-detailed-exitcode")
	return s.err
}

func (s *stage) tell(text string) {
	if s.err == nil {
		fmt.Printf("\n%s\n", text)
	}
}

func (s *stage) write(name, content string) {
	if s.err == nil {
		s.err = os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600)
	}
}

func (s *stage) quietly(args ...string) string {
	if s.err != nil {
		return ""
	}
	command := exec.CommandContext(context.Background(), s.cli, args...)
	command.Dir, command.Env = s.dir, append([]string{"TF_CLI_ARGS=-no-color"}, s.env...)
	output, err := command.CombinedOutput()
	if err != nil {
		s.err = fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// show prints the outcome of a command, and any warning of ours in full.
func (s *stage) show(expected string, args ...string) {
	output := s.quietly(args...)
	if s.err == nil && !strings.Contains(output, expected) {
		s.err = fmt.Errorf("%s did not say %q:\n%s", args[0], expected, output)
	}
	if s.err != nil {
		return
	}
	fmt.Printf("\n   $ %s %s\n", filepath.Base(s.cli), strings.Join(args, " "))
	inWarning := false
	for line := range strings.Lines(output) {
		if outcome := strings.HasPrefix(line, "No changes.") || strings.HasPrefix(line, "Apply complete") || strings.HasPrefix(line, "Import successful"); outcome {
			inWarning = false
			fmt.Print("   ", line)
		} else if inWarning = inWarning || args[0] == "plan" && strings.HasPrefix(line, "Warning: Region"); inWarning {
			fmt.Print("   ", line)
		}
	}
}
