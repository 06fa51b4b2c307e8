package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// adminExample matches the folders of the kinds that only an admin can make.
var adminExample = regexp.MustCompile(`qos|segment`)

// The reference's examples refer to each other, and together make two sites: a member's and an admin's. Those in
// examples/stories each have a story of their own.
func TestReferenceExamples(t *testing.T) {
	c := newCloud(t)
	applyExamples(t, c.Workspace(""), false)
	applyExamples(t, c.Admin().Workspace(""), true)
	Equal(t, "objects left", c.Hand(GRA).Census(), nil)
}

func applyExamples(t *testing.T, w *Workspace, admin bool) {
	t.Helper()
	Must(t, os.Remove(filepath.Join(w.Dir, "versions.tf")))
	add := func(pattern string, lookups bool) {
		paths, err := filepath.Glob(filepath.Join(Root(), "examples", pattern, "*.tf"))
		Must(t, err)
		for _, path := range paths {
			folder := filepath.Base(filepath.Dir(path))
			if strings.Contains(folder, "existing") == lookups && (adminExample.MatchString(folder) == admin || folder == "provider") {
				text, err := os.ReadFile(path)
				Must(t, err)
				w.Write(folder+"_"+filepath.Base(path), string(text))
			}
		}
	}
	add("provider", false)
	add("resources/*", false)
	w.Apply().OK().Only("create")
	add("resources/*", true)
	add("data-sources/*", false)
	w.Apply().Quiet().Only("create")
	w.Destroy().OK()
}
