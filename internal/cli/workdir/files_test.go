package workdir

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// A reader of the old file sees whether it was cut short in place, as a write that fails halfway would leave it.
func TestWriteNeverTouchesTheOldFile(t *testing.T) {
	d := Dir{Path: t.TempDir()}
	Must(t, os.WriteFile(d.locate("target"), []byte("old"), 0o600))
	Must(t, os.Symlink("target", d.locate("main.tf")))
	old, err := os.Open(d.locate("main.tf"))
	Must(t, err)
	defer old.Close()

	Must(t, d.Write("main.tf", []byte("new")))
	before, err := io.ReadAll(old)
	Must(t, err)
	Equal(t, "the old file", string(before), "old")
	after, err := d.source("target")
	Must(t, err)
	Equal(t, "the link's target", string(after), "new")
	info, err := os.Stat(d.locate("target"))
	Must(t, err)
	Equal(t, "its permissions", info.Mode().Perm(), 0o600)
	left, err := filepath.Glob(d.locate(".holdfast*"))
	Must(t, err)
	Equal(t, "drafts", left, nil)
}
