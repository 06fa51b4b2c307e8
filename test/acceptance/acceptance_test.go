// Package acceptance has the tests on terraform-plugin-testing, and those that move states in through the protocol.
package acceptance

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-holdfast/internal/provider"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// accept creates, updates, imports and destroys the kinds that both APIs have.
func accept(t *testing.T, p *provider.Provider, region string) {
	t.Setenv("TF_ACC_TERRAFORM_PATH", CLI(t))
	t.Setenv("TF_ACC_PROVIDER_HOST", Registry(t))
	t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp") // OpenTofu refuses the legacy one
	offline := filepath.Join(t.TempDir(), "cli.tfrc")
	Must(t, os.WriteFile(offline, fmt.Appendf(nil, "provider_installation {\n filesystem_mirror { path = %q }\n}\n", filepath.Dir(offline)), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", offline) // so that init asks no registry
	t.Setenv("CHECKPOINT_DISABLE", "1")
	site := strings.ReplaceAll(In(CommonSite, region), `= "site"`, `= "holdfast-acceptance"`)
	renamed := strings.ReplaceAll(site, "-acceptance", "-acceptance-renamed")
	steps := []resource.TestStep{
		{Config: site, Check: resource.TestCheckResourceAttr("holdfast_router_interface."+region, "ip_address", "10.1.0.1")},
		{Config: renamed, ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
			plancheck.ExpectResourceAction("holdfast_subnet."+region, plancheck.ResourceActionUpdate),
			plancheck.ExpectResourceAction("holdfast_router_interface."+region, plancheck.ResourceActionNoop),
		}}},
	}
	for _, kind := range []string{"network", "subnet", "router", "router_interface", "floating_ip"} {
		address := "holdfast_" + kind + "." + region
		steps = append(steps, resource.TestStep{
			Config: renamed, ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithID,
			ImportStateIdFunc: func(state *terraform.State) (string, error) {
				return region + "/" + state.RootModule().Resources[address].Primary.ID, nil
			},
		})
	}
	resource.UnitTest(t, resource.TestCase{
		Steps: steps, ProtoV6ProviderFactories: map[string]func() (tfprotov6.ProviderServer, error){"holdfast": providerserver.NewProtocol6WithError(p)},
	})
}

func TestNeutron(t *testing.T) {
	c := Neutron(t)
	accept(t, &provider.Provider{Environ: c.Environ()}, GRA)
	Equal(t, "objects left", c.Hand(GRA).Census(), nil)
}

// TestOVH runs on the stand-in, unless `make testacc-ovh` and a named endpoint and project say otherwise.
func TestOVH(t *testing.T) {
	if os.Getenv("HOLDFAST_TEST_REAL_OVH") == "" {
		accept(t, &provider.Provider{Environ: OVH(t).Environ()}, GRA)
		return
	}
	if os.Getenv("OVH_ENDPOINT") == "" || os.Getenv("OVH_CLOUD_PROJECT_SERVICE") == "" {
		t.Fatal("set OVH_ENDPOINT and OVH_CLOUD_PROJECT_SERVICE, and the credentials")
	}
	p := provider.New("test")
	p.Environ = append(p.Environ, "HOLDFAST_API=ovh")
	accept(t, p, cmp.Or(os.Getenv("OS_REGION_NAME"), GRA))
}
