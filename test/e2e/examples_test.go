package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// The reference's examples refer to each other, and together make one site. Those in examples/stories each
// have a story of their own.
func TestReferenceExamples(t *testing.T) {
	w := newCloud(t).Workspace("")
	Must(t, os.Remove(filepath.Join(w.Dir, "versions.tf")))
	add := func(pattern string, lookups bool) (added int) {
		paths, err := filepath.Glob(filepath.Join(Root(), "examples", pattern, "*.tf"))
		Must(t, err)
		for _, path := range paths {
			if folder := filepath.Base(filepath.Dir(path)); strings.Contains(folder, "existing") == lookups {
				text, err := os.ReadFile(path)
				Must(t, err)
				w.Write(folder+"_"+filepath.Base(path), string(text))
				added++
			}
		}
		return added
	}
	Equal(t, "resources", add("provider", false)+add("resources/*", false), 1+11)
	w.Apply().OK()
	Equal(t, "lookups", add("resources/*", true)+add("data-sources/*", false), 7+16)
	w.Apply().Quiet().Only("create")
	w.Destroy().OK()
	Equal(t, "objects left", w.Cloud.Hand(GRA).Census(), nil)
}
