package testbed

import (
	"os"
	"path/filepath"
	"strings"
)

// Shell runs a script from the manual, in which tofu is the CLI under test. Every apply is approved.
func (w *Workspace) Shell(script string) *Result {
	w.t.Helper()
	bin, cli := w.t.TempDir(), filepath.Base(CLI(w.t))
	for name, target := range map[string]string{"holdfast": Binary(), "holdfast-" + cli: Binary(), cli: CLI(w.t)} {
		Must(w.t, os.Symlink(target, filepath.Join(bin, name)))
	}
	script = strings.ReplaceAll(script, "tofu ", cli+" ")
	return w.With("PATH="+bin+":"+os.Getenv("PATH"), "TF_CLI_ARGS_apply=-auto-approve").Exec("/bin/bash", "-ec", script)
}
