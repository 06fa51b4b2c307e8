package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestRecover(t *testing.T) {
	c := newCloud(t)
	w := c.Workspace(`
		module "net" { source = "./net" }
		resource "holdfast_floating_ip" "alike" { count = 2 }
		resource "holdfast_floating_ip" "kept" {}`)
	w.Write("net/main.tf", Requirement+strings.NewReplacer(`"n"`, `"this"`, `"s"`, `"this"`, ".n[", ".this[", ".n\n", ".this\n").Replace(twoRegions))
	w.Run("get").OK()
	w.Apply().OK()
	ids := w.IDs()
	w.Run("state", "rm", `module.net.holdfast_network.this["GRA11"]`, "module.net.holdfast_subnet.this", "holdfast_floating_ip.alike").OK()

	listed := w.Holdfast("recover").Exits(3).Stdout
	Contains(t, listed, "holdfast_floating_ip.alike[0] is ambiguous", ids["holdfast_floating_ip.alike[0]"], ids["holdfast_floating_ip.alike[1]"])
	Lacks(t, listed+w.Read("recovered.tf"), ids["holdfast_floating_ip.kept"])
	Contains(t, w.Read("recovered.tf"), `to = module.net.holdfast_subnet.this["GRA11"] id = "GRA11/`+ids[`module.net.holdfast_subnet.this["GRA11"]`])
	Lacks(t, w.Read("recovered.tf"), "alike")
	w.Holdfast("recover").Fails("recovered.tf exists already", "--force")

	w.Import("holdfast_floating_ip.alike[0]", ids["holdfast_floating_ip.alike[0]"]).OK()
	Contains(t, w.Holdfast("recover", "--force").OK().Stdout, "by its arguments alone")
	w.Converge().Only("import")
	Equal(t, "IDs", w.IDs(), ids)
}

func TestAdopt(t *testing.T) {
	c := newCloud(t)
	buildSite(c)
	hand, partner := c.Hand(GRA), c.Partner().Hand(GRA)
	for _, name := range []string{`say "hi"`, "${var.x} %{if}", "café", "café", "", "7\nlines"} {
		hand.Subnet(name, "10.0.0.0/24")
	}
	hand.Tag("networks/"+hand.Create("networks", `"name": "odd tags"`).ID(), `"a,b", "plain"`)
	theirs := partner.Subnet("theirs", "10.5.0.0/24").Text("network_id")
	partner.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": %q`, theirs, c.ProjectID)
	hand.Create("ports", `"name": "guest", "network_id": %q`, theirs)
	hand.Create("ports", `"network_id": %q, "device_owner": "compute:nova"`, theirs)

	w := c.Workspace("")
	Must(t, os.Remove(filepath.Join(w.Dir, "versions.tf")))
	w.Holdfast("adopt").OK()
	config := w.Read("adopted.tf")
	Contains(t, config, `resource "holdfast_network" "cafe_gra11_2"`, `"$${var.x} %%{if}"`, "network_id = holdfast_existing_network.theirs_gra11.id",
		"external_network = holdfast_existing_network.ext_net_sbg7.id", "port_id = holdfast_port.second_sbg7.id", `"site_ingress_6_22_sbg7"`)
	Equal(t, "ports", strings.Count(config, `resource "holdfast_port"`), 3)
	Equal(t, "UUIDs outside filters", regexp.MustCompile(`(?m)^[^{]*"[0-9a-f]{8}-.*$`).FindAllString(regexp.MustCompile("filter = .*").ReplaceAllString(config, ""), -1), nil)
	w.Run("fmt", "-check", "adopted.tf", "adopted_imports.tf").OK()
	c.Drain()
	w.Converge().Quiet().Only("import")
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)

	w.Holdfast("adopt").Fails("adopted.tf exists already")
	w.Holdfast("adopt", "--force").Fails("would plan a destroy")
	Must(t, os.Rename(filepath.Join(w.Dir, "adopted.tf"), filepath.Join(w.Dir, "main.tf")))
	Contains(t, w.Holdfast("adopt", "--force").OK().Stdout, "nothing to adopt")
}

func TestInventoryCommand(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(SBG)
	subnet, router := hand.Subnet(`a"]-->b`, "10.0.0.0/24"), hand.Create("routers", `"name": "edge"`).ID()
	hand.Attach(router, subnet.ID())
	w := c.Workspace(`variable "user" {}
		provider "holdfast" { openstack = { username = var.user, password = "local-only", project_name = var.user } }`)
	w.Holdfast("inventory").Fails("cannot work out `openstack`", "TF_VAR_")
	w.Write("terraform.tfvars", `user = "`+c.User+`"`)
	w = w.With("OS_USERNAME=someone-else")

	Contains(t, w.Holdfast("inventory").OK().Stdout, "SBG7 holdfast_subnet "+subnet.ID()+` a"]-->b 10.0.0.0/24`)
	Equal(t, "diagram", w.Holdfast("inventory", "--format=mermaid", "--region=SBG7").OK().Stdout, `flowchart LR
  subgraph r0["SBG7"]
    r0n0[["network<br>a#34;#93;--#62;b"]]
    r0n1["subnet<br>a#34;#93;--#62;b<br>10.0.0.0/24"]
    r0n0 --- r0n1
    r0n2{{"router<br>edge"}}
    r0n2 --- r0n1
  end
`)
	c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.EmptyNeutron})
	Contains(t, w.Holdfast("inventory").Exits(3).Stdout, "GRA11 (did not answer)")
	var result Object
	Must(t, json.Unmarshal([]byte(w.Holdfast("inventory", "--json").Exits(3).Stdout), &result))
	Equal(t, "unanswered", result.Text("unanswered.0.region"), GRA)
	Equal(t, "objects", len(result.List("objects")), 4)

	w.Holdfast("inventory", "--format=xml").Exits(2)
	w.Holdfast("inventry").Exits(2)
	Contains(t, w.Holdfast("completion", "bash").OK().Stdout, "complete")
}

func TestCleanup(t *testing.T) {
	c := newCloud(t)
	hand := c.Hand(SBG)
	const marks = `provider "holdfast" {
	  region       = "SBG7"
	  default_tags = ["ci"]
	}`
	c.Workspace(marks + RoutedNetwork + addressForPort).Apply().OK()
	w := c.Workspace(marks + "\n" + `resource "holdfast_network" "held" {}`)
	w.Apply().OK()
	hand.Tag("networks/"+hand.Subnet("its subnet is unmarked", "10.1.0.0/24").Text("network_id"), `"ci"`)
	partner := c.Partner().Hand(SBG)
	theirs := partner.Create("networks", "").ID()
	partner.Tag("networks/"+theirs, `"ci"`)
	partner.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": %q`, theirs, c.ProjectID)
	elsewhere := c.Hand(GRA).Create("networks", "").ID()
	c.Hand(GRA).Tag("networks/"+elsewhere, `"ci"`)
	foreign := hand.Create("ports", `"network_id": %q`, hand.Own("ports")[0].Text("network_id")).ID()

	c.Drain()
	w.Holdfast("cleanup").Exits(2)
	w.Holdfast("cleanup", "--tag=ci", "--yes").Fails("nothing was deleted", "port "+foreign)
	hand.Delete("ports/" + foreign)
	shown := w.Holdfast("cleanup", "--tag=ci").OK().Stdout
	Contains(t, shown, "holdfast_floating_ip", "the state holds it, in holdfast_network.held", "would take subnet", "Nothing was deleted")
	Lacks(t, shown, theirs)
	w.Holdfast("cleanup", "--tag=ci", "--delete").Exits(3) // nobody is there to ask
	Equal(t, "writes", Sent(c.Drain(), "WRITE", ""), nil)

	c.Add(denying)
	w.Holdfast("cleanup", "--tag=ci", "--yes").Exits(3)
	Equal(t, "objects left", hand.Census(), map[string]int{"networks": 2, "subnets": 1})
	c.Hand(GRA).Get("networks/" + elsewhere)
	partner.Get("networks/" + theirs)
}

func TestIdentityAndQuery(t *testing.T) {
	c := newCloud(t)
	subnet := c.Hand(GRA).Subnet("web", "10.0.0.0/24")
	w := c.Workspace("")
	if HasIdentities(t) {
		c.Workspace(`import {
		  to       = holdfast_network.n
		  identity = { id = %q, region = "GRA11" }
		}
		resource "holdfast_network" "n" { name = "web" }`, subnet.Text("network_id")).Converge().Only("import")
	}
	if !IsTerraform(t) {
		// OpenTofu has no queries; it must just not trip over them.
		w.Write("find.tfquery.hcl", `list "holdfast_subnet" "all" { provider = holdfast }`)
		w.Plan().Clean()
		return
	}
	w.Write("find.tfquery.hcl", `list "holdfast_network" "all" { provider = holdfast }
		list "holdfast_subnet" "web" {
		  provider = holdfast
		  config { filter = { name = "web" } }
		}`)
	w.Run("query", "-generate-config-out=found.tf").OK()
	Contains(t, w.Read("found.tf"), `identity = { id = "`+subnet.ID()+`" region = "GRA11" }`)
	w.Converge().Only("import")
	Equal(t, "IDs", slices.Sorted(maps.Values(w.IDs())), slices.Sorted(slices.Values([]string{subnet.ID(), subnet.Text("network_id")})))
}
