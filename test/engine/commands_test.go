package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cli"
	"terraform-provider-holdfast/internal/provider"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// The commands know no kind, so those of Neutron's extensions must work through what they declare.
func TestTheCommandsTakeEveryKind(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		holdfast := func(args ...string) (dir, output string) {
			var out strings.Builder
			dir = t.TempDir()
			admin := &provider.Provider{Environ: c.Admin().Environ(), Network: c.Proxy}
			if exit := cli.Run(t.Context(), admin, append(args, "-C", dir), nil, &out, &out); exit != 0 {
				t.Fatalf("%v exited %d:\n%s", args, exit, &out)
			}
			return dir, out.String()
		}
		made := asAdmin(c, ExtendedSite)
		made.Apply().OK()

		_, table := holdfast("inventory")
		dir, _ := holdfast("adopt")
		var adopted string
		for _, name := range []string{"adopted.tf", "adopted_imports.tf"} {
			text, err := os.ReadFile(filepath.Join(dir, name))
			Must(t, err)
			adopted += string(text)
		}
		for kind := range extendedKinds {
			if kind != "port_security_groups" { // which restates the port's
				Contains(t, table, "holdfast_"+kind+" ")
				Contains(t, adopted, `resource "holdfast_`+kind+`"`)
			}
		}
		Contains(t, adopted, "object_id = holdfast_address_group.")
		c.Admin().Workspace(adopted).Plan().Quiet().Only("import")

		lost := asAdmin(c, ExtendedSite)
		if open := recoverAll(t, lost); len(open) > 0 {
			t.Fatalf("left open: %+v", open)
		}
		lost.Apply().OK()
		Equal(t, "IDs", lost.IDs(), made.IDs())

		holdfast("inventory", "--format=mermaid")
		holdfast("cleanup", "--prefix="+c.ProjectID, "--yes")
		Equal(t, "what is left", extendedCensus(c), nil)
	})
}
