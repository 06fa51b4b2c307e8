package workdir

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-holdfast/internal/testing/testbed"
)

// A reader of the old file sees whether it was cut short in place, as a write that fails halfway would leave it.
func TestWriteNeverTouchesTheOldFile(t *testing.T) {
	d := Dir{Path: t.TempDir()}
	testbed.Must(t, os.WriteFile(d.locate("target"), []byte("old"), 0o600))
	testbed.Must(t, os.Symlink("target", d.locate("main.tf")))
	old, err := os.Open(d.locate("main.tf"))
	testbed.Must(t, err)
	defer func() { testbed.Must(t, old.Close()) }()

	testbed.Must(t, d.Write("main.tf", []byte("new")))
	before, err := io.ReadAll(old)
	testbed.Must(t, err)
	testbed.Equal(t, "the old file", string(before), "old")
	after, err := d.source("target")
	testbed.Must(t, err)
	testbed.Equal(t, "the link's target", string(after), "new")
	info, err := os.Stat(d.locate("target"))
	testbed.Must(t, err)
	testbed.Equal(t, "its permissions", info.Mode().Perm(), 0o600)
	left, err := filepath.Glob(d.locate(".holdfast*"))
	testbed.Must(t, err)
	testbed.Equal(t, "drafts", left, nil)
}
