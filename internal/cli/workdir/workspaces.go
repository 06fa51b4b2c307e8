package workdir

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// State is the managed instances of one workspace or one state file.
type State struct {
	// Name is "workspace NAME" or "file PATH".
	Name string
	// Current is set for the workspace that the CLI would plan in.
	Current   bool
	Instances []Instance
}

// isRootModule reports whether the folder has a configuration, a state or a back end's settings.
func (d Dir) isRootModule() (bool, error) {
	entries, err := os.ReadDir(d.Path)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := strings.TrimSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".d")
		return slices.Contains([]string{".tf", ".tofu", ".tfstate", ".terraform"}, filepath.Ext(name))
	}), err
}

// State is the current workspace's managed instances, from whatever back end holds them.
func (d Dir) State(ctx context.Context) ([]Instance, error) {
	if is, err := d.isRootModule(); !is {
		return nil, err
	}
	return d.pull(ctx)
}

func (d Dir) pull(ctx context.Context, variables ...string) ([]Instance, error) {
	command := d.command(ctx, "state", "pull")
	command.Env = append(command.Environ(), variables...)
	output, err := d.output(command)
	if err != nil || len(bytes.TrimSpace(output)) == 0 {
		return nil, err
	}
	return ParseState(output)
}

var workspaceLine = regexp.MustCompile(`(?m)^([* ]) (\S+)\r?$`)

// States are those of all the folder's workspaces. It fails rather than miss one.
func (d Dir) States(ctx context.Context) ([]State, error) {
	if is, err := d.isRootModule(); !is {
		return nil, err
	}
	listing, err := d.run(ctx, "workspace", "list", "-no-color")
	if err != nil && strings.Contains(err.Error(), "workspaces not supported") { // as by the http back end
		listing, err = []byte("* default"), nil
	}
	if err != nil {
		return nil, err
	}
	var states []State
	for _, line := range workspaceLine.FindAllStringSubmatch(string(listing), -1) {
		instances, err := d.pull(ctx, "TF_WORKSPACE="+line[2])
		if err != nil {
			return nil, fmt.Errorf("in workspace %s, %w", line[2], err)
		}
		states = append(states, State{Name: "workspace " + line[2], Current: line[1] == "*", Instances: instances})
	}
	if len(states) == 0 {
		return nil, fmt.Errorf("`%s workspace list` names no workspace; run `%[1]s init`", d.Name())
	}
	return states, nil
}

// StateFile reads a state that the user names.
func StateFile(path string) (State, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return State{}, err
	}
	instances, err := ParseState(data)
	return State{Name: "file " + path, Instances: instances}, err
}
