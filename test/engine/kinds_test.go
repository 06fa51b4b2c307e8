package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func projectFile(parts ...string) string {
	text, _ := os.ReadFile(filepath.Join(append([]string{"..", ".."}, parts...)...)) // one that is missing is empty
	return string(text)
}

func example(typeName, file string) string {
	return projectFile("examples", "resources", typeName, file)
}

func TestEveryKindIsComplete(t *testing.T) {
	for _, entry := range resources.Kinds {
		name := entry.TypeName()
		for part, has := range map[string]bool{
			"example":         strings.Contains(example(name, "resource.tf"), `resource "`+name+`"`),
			"import example":  strings.Contains(example(name, "import.sh"), "import "+name+"."),
			"peer descriptor": len(peer.Sources(entry.Kind())) > 0,
			"doc page":        projectFile("docs", "resources", string(entry.Kind())+".md") != "",
		} {
			if !has {
				t.Errorf("%s lacks its %s", name, part)
			}
		}
	}
}

// The examples refer to each other, and together make one site.
func TestEveryKindHasItsFakeAndImports(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
		admin := c.Admin()
		w := admin.Workspace("").Quick()
		for _, entry := range resources.Kinds {
			w.Append(example(entry.TypeName(), "resource.tf"))
		}
		w.Apply().OK()
		ids, region := w.IDs(), admin.Connect().Session.Region(GRA)
		for _, entry := range resources.Kinds {
			listed, err := entry.List(t.Context(), region)
			Must(t, err)
			imported := 0
			for address, id := range ids {
				i := slices.IndexFunc(listed, func(l resources.Listed) bool { return l.Object.Base().ID == id })
				if strings.HasPrefix(address, entry.TypeName()+".") && i >= 0 {
					w.Forget(address)
					w.Import(address, importid.Format(listed[i].Object)).OK()
					imported++
				}
			}
			Equal(t, "whether the fake lists a "+entry.TypeName(), imported > 0, true)
		}
		Equal(t, "IDs", w.IDs(), ids)
	})
}
