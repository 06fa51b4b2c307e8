package testbed

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
)

// built is the folder with the provider under test.
var built string

// Root is the checkout.
func Root() string { return root() }

var root = sync.OnceValue(func() string {
	module, _ := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output() // without it, no file is found
	return filepath.Dir(string(module))
})

// Main builds the provider, and runs a package's tests.
func Main(m *testing.M) int {
	var err error
	if built, err = os.MkdirTemp("", "holdfast-test"); err == nil {
		defer os.RemoveAll(built)
		build := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -X main.version=0.0.1-test", "-o", Binary(), ".")
		build.Dir, build.Stderr = Root(), os.Stderr
		err = build.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build the provider:", err)
		return 1
	}
	return m.Run()
}

// Binary is the provider under test, which is also the holdfast command.
func Binary() string { return filepath.Join(built, "terraform-provider-holdfast") }

// CLI is the path of the tofu or terraform under test. Without one, the test fails.
func CLI(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("HOLDFAST_TEST_CLI"), "tofu"))
	if err != nil {
		t.Fatalf("%v. Run the tests with `make test`, which gets a tofu, or set HOLDFAST_TEST_CLI.", err)
	}
	return path
}

// IsTerraform reports which of the two is under test.
func IsTerraform(t testing.TB) bool { return filepath.Base(CLI(t)) == "terraform" }

// Registry is the host that the CLI under test completes a provider's source with.
func Registry(t testing.TB) string {
	if IsTerraform(t) {
		return "registry.terraform.io"
	}
	return "registry.opentofu.org"
}

// IsOldOpenTofu reports whether the CLI is from before OpenTofu 1.10, which cannot move between providers.
func IsOldOpenTofu(t testing.TB) bool { return isOpenTofuBefore(t, 10) }

// HasIdentities reports whether the CLI records resource identities and imports by them.
func HasIdentities(t testing.TB) bool { return !isOpenTofuBefore(t, 12) }

func isOpenTofuBefore(t testing.TB, minor int) bool {
	t.Helper()
	if IsTerraform(t) {
		return false
	}
	version, err := exec.CommandContext(t.Context(), CLI(t), "version").Output()
	Must(t, err)
	match := regexp.MustCompile(`OpenTofu v1\.(\d+)\.`).FindSubmatch(version)
	if match == nil {
		t.Fatalf("the CLI is no OpenTofu 1.x: %s", version)
	}
	actual, err := strconv.Atoi(string(match[1]))
	Must(t, err)
	return actual < minor
}
