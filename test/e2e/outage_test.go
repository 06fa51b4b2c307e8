package e2e

import (
	"net/http"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func failing(name, cause string, fault faultproxy.Fault) Outage {
	return Outage{Name: name, Cause: cause, Start: func(c *Cloud) { c.Add(faultproxy.Rule{Region: GRA, Fault: fault}) }}
}

var (
	unavailable = faultproxy.Answer(http.StatusServiceUnavailable, "<h1>Service Unavailable</h1>")
	// denying fails at once, so that the stories which need some outage do not wait for retries.
	denying = faultproxy.Rule{Region: GRA, Fault: faultproxy.Answer(http.StatusNotFound, "<h1>Not Found</h1>")}
)

func TestOutageKeepsTheStateAndSparesOtherRegions(t *testing.T) {
	c := newCloud(t)
	site := c.Workspace(In(NeutronSite, GRA) + Pins)
	site.Apply().OK()
	for _, outage := range []Outage{
		{Name: "refused", Cause: "refuses connections", Start: func(c *Cloud) { c.Refuse(GRA) }},
		failing("hang", "does not answer in time", faultproxy.Hang),
		failing("reset", "connection broke", faultproxy.Reset),
		failing("500", "500", faultproxy.NeutronError(http.StatusInternalServerError, "HTTPInternalServerError", "Request Failed")),
		failing("503", "503", unavailable),
		failing("429", "429", faultproxy.Answer(http.StatusTooManyRequests, `{"error": {"message": "Too Many Requests"}}`, "Retry-After", "1")),
		failing("401", "401", faultproxy.Answer(http.StatusUnauthorized, `{"error": {"code": 401}}`)),
		failing("HTML 403", "403", faultproxy.Answer(http.StatusForbidden, "<h1>Forbidden</h1>")),
		failing("HTML 404", "404", denying.Fault),
		failing("empty 404", "404", faultproxy.Answer(http.StatusNotFound, "")),
		failing("routing 404", "does not know the path", faultproxy.NeutronError(http.StatusNotFound, "HTTPNotFound", "The resource could not be found.")),
		failing("maintenance page", "malformed", faultproxy.Answer(http.StatusOK, "<h1>Back soon</h1>")),
		failing("empty object", "malformed", faultproxy.Answer(http.StatusOK, "{}")),
		failing("cut short", "malformed", faultproxy.CutShort),
		failing("empty database", "", faultproxy.EmptyNeutron),
		{Name: "other database", Cause: "does not show this project's data", Start: func(c *Cloud) { c.Misroute(GRA, SBG) }},
		{Name: "not in the catalog", Cause: "not in the service catalog", Start: func(c *Cloud) { c.Unlist(GRA) }},
	} {
		t.Run(outage.Name, func(t *testing.T) {
			t.Parallel()
			Survives(t, site, c.Fork(t), outage)
		})
	}
}

const twoRegions = `
resource "holdfast_network" "n" {
  for_each = toset(["GRA11", "SBG7"])
  region   = each.key
  name     = "before"
}
resource "holdfast_subnet" "s" {
  for_each   = holdfast_network.n
  region     = each.key
  network_id = each.value.id
  cidr       = "10.0.0.0/24"
}
`

func TestChangesDuringAnOutage(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(twoRegions)
	w.Apply().OK()
	ids := w.IDs()
	c.Add(denying)

	w.With("HOLDFAST_ON_OUTAGE=fail").Plan().Fails("Region GRA11 is unverified", "on_outage")
	w.Plan("-refresh-only").OK().Warns("Region GRA11 is unverified", "state rm")
	refused := []string{"unverified object in region GRA11", "-target", "-exclude"}
	w.Plan("-destroy").Fails(refused...)
	w.Plan("-destroy", "-refresh=false").Fails(refused...)
	w.Plan(`-replace=holdfast_subnet.s["GRA11"]`).Fails(refused...)
	w.Copy(c).Edit("10.0.0.0/24", "10.7.0.0/24").Plan().Fails(refused...)
	w.Copy(c).Edit(`"GRA11", `, "").Plan().Fails(refused...)
	tainted := w.Copy(c)
	tainted.Run("taint", `holdfast_subnet.s["GRA11"]`).OK()
	tainted.Plan().Fails(refused...)

	c.Drain()
	w.Edit("before", "after").Write("new.tf", `resource "holdfast_router" "r" {}`)
	applied := w.Apply().Fails("Cannot update network", "in GRA11", "state is intact", "Cannot create router in GRA11")
	Contains(t, applied.Warnings, "Changes in region GRA11 will fail", "Creating this router fails")
	Equal(t, "writes", len(Sent(c.Drain(), "WRITE", "")), 1)
	Equal(t, "IDs", w.IDs(), ids)
	Equal(t, "name in SBG7", w.State()[`holdfast_network.n["SBG7"]`].Text("name"), "after")
	Equal(t, "name in GRA11", w.State()[`holdfast_network.n["GRA11"]`].Text("name"), "before")

	c.Heal()
	w.Converge().Does(`holdfast_network.n["GRA11"]`, "update", "holdfast_router.r", "create")
}

func TestOtherCredentialsAndRegionsLoseNothing(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(smallNetwork)
	w.Apply().OK()
	ids, partner := w.IDs(), c.Partner()

	elsewhere := w.With(partner.Environ()...)
	elsewhere.Apply().Fails("another project", c.ProjectID, partner.ProjectID)
	elsewhere.Apply("-destroy", "-refresh=false").Fails("another project")

	moved := w.With("OS_REGION_NAME=" + SBG)
	moved.Plan().Clean()
	moved.Plan("-replace=holdfast_subnet.s").Fails("would move to another region", "Set `region`")

	c.Add(faultproxy.Rule{Pattern: "/v3/", Fault: denying.Fault})
	w.Apply().OK().DoesNothing().Warns("Region GRA11 is unverified: Keystone is unavailable")
	c.Heal()

	// The provider block depends on something that is not known yet.
	pending := w.Copy(c)
	pending.Write("provider.tf", `resource "terraform_data" "project" { input = "x" }
		provider "holdfast" { openstack = { project_name = terraform_data.project.output } }`)
	pending.Plan().Does("terraform_data.project", "create").Warns("the provider block is not known yet")

	Equal(t, "IDs", w.IDs(), ids)
	w.Plan().Clean()
}

func TestDeleteNeedsProof(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`resource "holdfast_network" "n" {}`)
	w.Apply().OK()
	ids := w.IDs()
	w.Run("plan", "-destroy", "-out=destroy.plan").OK()
	for name, fault := range map[string]faultproxy.Fault{
		"routing 404": faultproxy.NeutronError(http.StatusNotFound, "HTTPNotFound", "The resource could not be found."),
		"HTML 404":    denying.Fault, "empty 404": faultproxy.Answer(http.StatusNotFound, ""),
		"maintenance page": faultproxy.Answer(http.StatusOK, "<h1>Back soon</h1>"), "empty database": faultproxy.EmptyNeutron,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			broken := c.Fork(t)
			broken.Add(faultproxy.Rule{Region: GRA, Fault: fault})
			attempt := w.Copy(broken).With(w.Env...)
			attempt.Write("destroy.plan", w.Read("destroy.plan"))
			attempt.Run("apply", "-json", "destroy.plan").Fails("Cannot delete network")
			Equal(t, "IDs", attempt.IDs(), ids)
		})
	}
	t.Run("real not-found", func(t *testing.T) {
		own := c.Fork(t)
		gone := own.Workspace(`resource "holdfast_network" "n" {}`)
		gone.Apply().OK()
		gone.Run("plan", "-destroy", "-out=destroy.plan").OK()
		own.Hand(GRA).Delete("networks/" + gone.IDs()["holdfast_network.n"])
		gone.Run("apply", "-json", "destroy.plan").OK()
		Equal(t, "IDs", gone.IDs(), nil)
	})
}

func TestLandmarksAreRenewedWhenNoneSurvives(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`resource "holdfast_router" "r" {}`)
	w.Apply().OK()
	hand := c.Hand(GRA)
	// The external network still stands in for the default group, which only an admin can delete.
	c.Admin().Hand(GRA).Delete("security-groups/" + hand.Own("security-groups")[0].ID())
	w.Plan("-refresh-only").Clean()

	stored := w.Read("terraform.tfstate")
	c.Add(faultproxy.Rule{Pattern: "networks/" + hand.External(), Fault: faultproxy.EmptyNeutron})
	w.Apply("-refresh-only").OK()
	if w.Read("terraform.tfstate") == stored {
		t.Fatal("the lost landmarks are still recorded")
	}
	hand.Delete("routers/" + w.IDs()["holdfast_router.r"])
	w.Plan().Quiet().Does("holdfast_router.r", "create")
}
