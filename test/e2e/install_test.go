package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestAPlainInitFindsWhatIsInstalled(t *testing.T) {
	c := newCloud(t)
	// Without the testbed's CLI configuration, only the proxy keeps a failed install from asking a registry.
	w := c.Workspace(SmallNetwork).With("TF_CLI_CONFIG_FILE=", "HTTPS_PROXY="+c.URL)
	w.Run("init", "-no-color").Fails("holdfast/holdfast")
	w.Exec(filepath.Join(Root(), "scripts", "install.sh"), Binary()).OK()
	w.Run("init").OK()
	w.Converge().Only("create")
	Contains(t, w.Exec(filepath.Join(w.Dir, ".local", "bin", "holdfast"), "inventory").OK().Stdout, w.IDs()["holdfast_subnet.s"])
	link := filepath.Join(w.Dir, ".local", "bin", "holdfast-"+filepath.Base(CLI(t)))
	c.Unlist(GRA)
	Contains(t, w.Exec(link, "plan").OK().Errors, "holdfast guard kept", "GRA11, network: 2 resources")
	c.Heal()
	w.Destroy().OK()
}

func TestTheBinaryHoldsNoTestRig(t *testing.T) {
	binary, err := os.ReadFile(Binary())
	Must(t, err)
	for name, wanted := range map[string]bool{"engine/lifecycle": true, "testing/fakecloud": false, "testing/faultproxy": false, "testing/testbed": false} {
		Equal(t, "whether it holds "+name, bytes.Contains(binary, []byte("terraform-provider-holdfast/internal/"+name+".")), wanted)
	}
}
