package testbed

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Requirement is the block that every configuration needs.
const Requirement = `terraform {
  required_providers {
    holdfast = { source = "holdfast/holdfast" }
  }
}
`

// Workspace is a folder with a configuration and a state.
type Workspace struct {
	Dir   string
	Cloud *Cloud
	// Env comes after the cloud's variables.
	Env []string

	t testing.TB
}

// Workspace has the configuration, which is a format if there are arguments.
func (c *Cloud) Workspace(config string, args ...any) *Workspace {
	w := &Workspace{Dir: c.t.TempDir(), Cloud: c, t: c.t}
	w.UseProviders(nil)
	w.Write("versions.tf", Requirement)
	return w.Configure(config, args...)
}

// Example is a workspace with a copy of examples/stories/NAME.
func (c *Cloud) Example(name string) *Workspace {
	data, err := os.ReadFile(filepath.Join(Root(), "examples", "stories", name, "main.tf"))
	Must(c.t, err)
	return c.Workspace(strings.Replace(string(data), Requirement, "", 1))
}

// UseProviders makes further providers available, from folders by source. Nothing is ever downloaded.
func (w *Workspace) UseProviders(folders map[string]string) {
	overrides := fmt.Sprintf("%q = %q\n", "holdfast/holdfast", built)
	for source, folder := range folders {
		overrides += fmt.Sprintf("%q = %q\n", source, folder)
	}
	w.Write(".cli.tfrc", "provider_installation {\n dev_overrides {\n"+overrides+"}\n}\n")
}

// Configure replaces the configuration.
func (w *Workspace) Configure(config string, args ...any) *Workspace {
	if len(args) > 0 {
		config = fmt.Sprintf(config, args...)
	}
	w.Write("main.tf", config)
	return w
}

// Edit replaces texts in the configuration: old and new in turn. Each must be there.
func (w *Workspace) Edit(pairs ...string) *Workspace {
	w.t.Helper()
	config := w.Read("main.tf")
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(config, pair[0]) {
			w.t.Fatalf("the configuration lacks %q", pair[0])
		}
		config = strings.ReplaceAll(config, pair[0], pair[1])
	}
	return w.Configure(config)
}

// Write writes a file in the workspace.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	Must(w.t, os.MkdirAll(filepath.Dir(path), 0o750))
	Must(w.t, os.WriteFile(path, []byte(content), 0o600))
}

// Read reads a file in the workspace. One that is missing is empty.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	if !errors.Is(err, os.ErrNotExist) {
		Must(w.t, err)
	}
	return string(data)
}

// Copy is the same configuration and state, for another view of the cloud.
func (w *Workspace) Copy(c *Cloud) *Workspace {
	other := c.Workspace(w.Read("main.tf"))
	other.Write("terraform.tfstate", w.Read("terraform.tfstate"))
	return other
}

// With is the same folder with further variables.
func (w *Workspace) With(variables ...string) *Workspace {
	other := *w
	other.Env = slices.Concat(w.Env, variables)
	return &other
}

// Command runs a program in the workspace, where it finds only the testbed's credentials.
func (w *Workspace) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), program, args...)
	command.Dir = w.Dir
	command.Env = slices.Concat([]string{
		"PATH=" + filepath.Dir(CLI(w.t)) + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + w.Dir, "HOLDFAST_CLI=" + CLI(w.t),
		"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, ".cli.tfrc"), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
	}, w.goRuntime(), w.Cloud.Environ(), w.Env)
	return command
}

// goRuntime spares a story's many short programs most of their garbage collection and, on the fake cloud, their idle
// threads. A benchmark runs them as a user would.
func (w *Workspace) goRuntime() []string {
	if _, measures := w.t.(*testing.B); measures {
		return nil
	}
	if Real() {
		return []string{"GOGC=400"}
	}
	return []string{"GOGC=400", "GOMAXPROCS=1"}
}

// Exec runs a program to its end.
func (w *Workspace) Exec(program string, args ...string) *Result {
	w.t.Helper()
	command := w.Command(program, args...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		Must(w.t, err)
	}
	return newResult(w.t, args, command.ProcessState.ExitCode(), stdout.String(), stderr.String())
}

// Run runs the CLI.
func (w *Workspace) Run(args ...string) *Result {
	w.t.Helper()
	return w.Exec(CLI(w.t), args...)
}

// Holdfast runs the holdfast command.
func (w *Workspace) Holdfast(args ...string) *Result {
	w.t.Helper()
	return w.Exec(Binary(), args...)
}

// Plan exits 2 if there are changes.
func (w *Workspace) Plan(flags ...string) *Result {
	w.t.Helper()
	return w.Run(append([]string{"plan", "-json", "-detailed-exitcode"}, flags...)...)
}

// Apply plans and applies, unattended.
func (w *Workspace) Apply(flags ...string) *Result {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-json", "-auto-approve"}, flags...)...)
}

// Converge applies, which must succeed and leave a clean plan. It returns the apply's result.
func (w *Workspace) Converge() *Result {
	w.t.Helper()
	applied := w.Apply().OK()
	w.Plan().Clean()
	return applied
}

// Destroy destroys, unattended.
func (w *Workspace) Destroy() *Result {
	w.t.Helper()
	return w.Apply("-destroy")
}

// Import runs the import command.
func (w *Workspace) Import(address, id string) *Result {
	w.t.Helper()
	return w.Run("import", "-no-color", address, id)
}
