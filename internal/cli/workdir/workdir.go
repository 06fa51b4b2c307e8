// Package workdir is the folder that the holdfast command works in: its configuration files, and its state
// and plan as the CLI gives them. Only [Dir.Push] writes a state.
package workdir

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-holdfast/internal/cloud"
)

// Dir is a root module.
type Dir struct {
	Path string
	// Program is the CLI that the user chose, if any.
	Program string
	// VarFiles are further files of variables, as the CLI's -var-file takes them.
	VarFiles []string
}

// CLI is the program to run: the chosen one, else the one that wrote the lock file, else tofu if there is one.
func (d Dir) CLI() string {
	if d.Program != "" {
		return d.Program
	}
	lock, _ := d.source(".terraform.lock.hcl")
	if _, err := exec.LookPath("tofu"); err != nil || bytes.Contains(lock, []byte("registry.terraform.io")) {
		return "terraform"
	}
	return "tofu"
}

// Name is the CLI as a person would type it.
func (d Dir) Name() string { return strings.TrimSuffix(filepath.Base(d.CLI()), ".exe") }

// command passes the environment on whole. terraform-exec would drop TF_WORKSPACE, and read the wrong state.
func (d Dir) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, d.CLI(), args...)
	command.Dir = d.Path
	interruptOnce(command)
	return command
}

func (d Dir) run(ctx context.Context, args ...string) ([]byte, error) {
	return d.output(d.command(ctx, args...))
}

func (d Dir) output(command *exec.Cmd) ([]byte, error) {
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("`%s %s` failed:\n%s", d.Name(), command.Args[1], bytes.TrimSpace(failure.Stderr))
	} else if errors.Is(err, context.Canceled) {
		return nil, cloud.Evidence(err)
	} else if err != nil {
		return nil, fmt.Errorf("%w; install tofu or terraform, or name one with --cli", err)
	}
	return output, nil
}

// Plan plans with further arguments. The saved plan, which can hold secrets, is removed again.
func (d Dir) Plan(ctx context.Context, args []string) (*tfjson.Plan, error) {
	scratch, err := os.MkdirTemp("", "holdfast")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	saved := filepath.Join(scratch, "plan")
	if _, err := d.run(ctx, slices.Concat([]string{"plan", "-input=false", "-no-color", "-out=" + saved}, d.varFileArguments(), args)...); err != nil {
		return nil, err
	}
	output, err := d.run(ctx, "show", "-json", saved)
	if err != nil {
		return nil, err
	}
	var plan tfjson.Plan
	return &plan, json.Unmarshal(output, &plan)
}

func (d Dir) varFileArguments() []string {
	return cloud.Each(d.VarFiles, func(name string) string { return "-var-file=" + name })
}
