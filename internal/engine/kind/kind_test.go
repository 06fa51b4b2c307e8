package kind_test

import (
	"fmt"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/router"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestALabelBringsItsAttributesAndImportFormats(t *testing.T) {
	for label, want := range map[kind.Label]struct{ Attributes, Imports []string }{
		"":             {[]string{"region", "project_id", "id"}, []string{"UUID"}},
		kind.Described: {[]string{"region", "project_id", "description", "full_description", "tags", "all_tags", "id"}, []string{"UUID"}},
		kind.Named:     {[]string{"region", "project_id", "description", "name", "full_name", "tags", "all_tags", "id"}, []string{"UUID", "name"}},
	} {
		k := kind.Define(kind.Kind[cloud.Router]{Label: label, Lookup: true})
		Equal(t, "attributes", cloud.Each(k.Fields.Attributes(), func(a field.Attribute) string { return a.Name }), want.Attributes)
		Equal(t, "import formats", cloud.Each(k.Imports, func(f kind.ImportFormat[cloud.Router]) string { return f.Pattern }), want.Imports)
	}
}

func TestANameMayLackThePrefixButNotItsCase(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		id := c.Hand(GRA).Create("routers", `"name": "prod-edge"`).ID()
		scope := kind.Scope{Region: c.Connect().Session.Region(GRA), Prefix: "prod-"}
		for text, want := range map[string][]string{id: {id}, "prod-edge": {id}, "edge": {id}, "Edge": nil, "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d": nil} {
			found, err := kind.Identified[cloud.Router](t.Context(), scope, text)
			Must(t, err)
			Equal(t, text, kind.IDs(found), want)
		}
	})
}

func TestAReferenceResolvesToOneUUID(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		resolve := func(spelling string) string {
			values, err := router.Kind.Resolve(t.Context(), c.Connect().Session.Region(GRA), field.Values{"external_network": field.String(spelling)})
			return values.Text("external_network") + fmt.Sprint(err)
		}
		external := c.Hand(GRA).External()
		Contains(t, resolve("Ext-Net"), external+"<nil>")
		Contains(t, resolve("Other"), "has no match in GRA11")
		c.Admin().Hand(GRA).Create("networks", `"name": "Ext-Net", "router:external": true`)
		Contains(t, resolve("Ext-Net"), "several matches", external)

		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.EmptyNeutron})
		Contains(t, resolve("Ext-Net"), "its listings are empty")
		Contains(t, resolve(external), external+"<nil>")
	})
}
