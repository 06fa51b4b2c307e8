// Package migrate rewrites a configuration for the OpenStack or the OVH provider into one for Holdfast.
// It edits the source rather than writing anew from the state, so that for_each, count, modules,
// variables and comments stay as they are.
package migrate

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// The files that a migration adds.
const (
	// BlocksFile has a module's moved, removed and import blocks.
	BlocksFile = "holdfast_moved.tf"
	// ProviderFile has the provider's requirement and configuration.
	ProviderFile = "holdfast.tf"
)

// Change is one resource's.
type Change struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Rewrite is what to write. Paths are from the root module.
type Rewrite struct {
	Rewritten map[string][]byte
	Added     map[string][]byte
	// Models has, for a file that is written, the files whose text or credentials it holds.
	Models  map[string][]string
	Changes []Change
	// Notes are what needs a person's attention.
	Notes []string
}

// module is one folder, which several calls may share.
type module struct {
	*migration
	folder string
	files  workdir.Module
	// calls are the addresses that it is called by, each with a dot after it.
	calls []string
	// targets has the new type of each resource that is migrated, by its old address.
	targets map[string]string
	blocks  hclgen.File
	used    bool
}

type migration struct {
	Rewrite
	state   []workdir.Instance
	modules []*module
}

// Plan works out the migration of a root module and the local modules that it calls. It writes nothing.
func Plan(dir workdir.Dir, state []workdir.Instance) (Rewrite, error) {
	m := &migration{Rewrite: Rewrite{Rewritten: map[string][]byte{}, Added: map[string][]byte{}, Models: map[string][]string{}}, state: state}
	if err := m.load(dir, ".", ""); err != nil {
		return Rewrite{}, err
	}
	for _, mod := range m.modules {
		if err := mod.choose(); err != nil {
			return Rewrite{}, err
		}
	}
	if len(m.Changes) == 0 {
		m.noteUnreached()
		return m.Rewrite, nil
	}
	for _, mod := range slices.Backward(m.modules) { // the root last, as it collects the imports
		if err := mod.rewrite(); err != nil {
			return Rewrite{}, err
		}
	}
	m.noteUnreached()
	slices.Sort(m.Notes)
	m.Notes = slices.Compact(m.Notes)
	return m.Rewrite, nil
}

func (m *migration) load(dir workdir.Dir, folder, call string) error {
	const deepest = 30
	if strings.Count(call, "module.") > deepest {
		return fmt.Errorf("the module in %s calls itself; correct the `source` that leads back to it", folder)
	}
	i := slices.IndexFunc(m.modules, func(mod *module) bool { return mod.folder == folder })
	if i < 0 {
		files, err := dir.Module(folder)
		if err != nil {
			return err
		}
		i, m.modules = len(m.modules), append(m.modules, &module{
			migration: m, folder: folder, files: files, targets: map[string]string{},
			blocks: hclgen.NewFile("Written by `holdfast migrate`. Delete this file once every state that uses this module has applied it."),
		})
	}
	mod := m.modules[i]
	mod.calls = append(mod.calls, call)
	for _, block := range mod.files.Blocks("module") {
		if source := workdir.Literal(block, "source"); isLocal(source) {
			if err := m.load(dir, filepath.Join(folder, source), call+"module."+block.Labels[0]+"."); err != nil {
				return err
			}
		}
	}
	return nil
}

func isLocal(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

func (m *migration) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// noteUnreached reports resources in the state that no file here declares.
func (m *migration) noteUnreached() {
	for _, instance := range m.state {
		_, movable := entryFor(instance.Type)
		if movable && isPeer(instance.Type) && !slices.ContainsFunc(m.modules, func(mod *module) bool {
			return slices.Contains(mod.calls, instance.Calls()) && len(mod.files.Blocks("resource", instance.Type, instance.Name)) > 0
		}) {
			m.note("%s%s.%s stays with its provider: it is declared in a remote module or in JSON, or not at all.", instance.Calls(), instance.Type, instance.Name)
		}
	}
}

func entryFor(typeName string) (resources.Entry, bool) {
	if t := peer.Resource(typeName); t.Migrates() && !t.Part {
		typeName = t.Target()
	}
	return resources.ForType(typeName)
}

func isPeer(typeName string) bool {
	return strings.HasPrefix(typeName, "openstack_") || strings.HasPrefix(typeName, "ovh_")
}

func (mod *module) instances(typeName, name string) []workdir.Instance {
	return cloud.Where(mod.state, func(i workdir.Instance) bool {
		return i.Type == typeName && i.Name == name && slices.Contains(mod.calls, i.Calls())
	})
}

// choose decides which resources migrate.
func (mod *module) choose() error {
	taken := map[string]string{}
	for _, block := range mod.files.Blocks("resource") {
		typeName, name := block.Labels[0], block.Labels[1]
		address := typeName + "." + name
		entry, movable := entryFor(typeName)
		if !movable {
			continue
		}
		if reason := mod.obstacle(block); reason != "" {
			mod.note("%s%s stays with its provider: %s.", mod.calls[0], address, reason)
			continue
		}
		target := entry.TypeName() + "." + name
		if other, clash := taken[target]; clash {
			return fmt.Errorf("%s and %s in %s would both be %s; rename one with a moved block first", other, address, mod.folder, target)
		}
		if taken[target] = address; isPeer(typeName) {
			mod.targets[address] = entry.TypeName()
			mod.Changes = append(mod.Changes, Change{mod.calls[0] + address, mod.calls[0] + target})
		}
	}
	return nil
}

func (mod *module) obstacle(block *hclsyntax.Block) string {
	typeName := block.Labels[0]
	switch {
	case !isPeer(typeName):
		return ""
	case typeName == "openstack_networking_router_routes_v2":
		return "each route is a holdfast_router_route; write those, and `holdfast recover` imports them"
	case typeName == vRackNetwork && (block.Body.Attributes["for_each"] != nil || block.Body.Attributes["count"] != nil):
		return "it has count or for_each as well as regions; write a holdfast_network for each pair, and `holdfast recover` imports them"
	case typeName == vRackNetwork:
		return ""
	}
	for _, instance := range mod.instances(typeName, block.Labels[1]) {
		state, _ := peer.ParseState(instance.Attributes)
		if _, err := peer.Resource(typeName).Move(state); err != nil {
			return cloud.Evidence(err).Cause
		}
	}
	return ""
}

func (mod *module) rewrite() error {
	edited := make([]*hclwrite.File, len(mod.files))
	var resources []*resource
	for i, file := range mod.files {
		var problems hcl.Diagnostics
		if edited[i], problems = hclwrite.ParseConfig(mod.redirect(file), file.Name, hcl.InitialPos); problems.HasErrors() {
			return problems
		}
		for _, block := range edited[i].Body().Blocks() {
			if block.Type() == "resource" && len(block.Labels()) == 2 {
				resources = append(resources, &resource{module: mod, file: edited[i], block: block, body: block.Body(), oldType: block.Labels()[0], name: block.Labels()[1]})
			}
		}
	}
	for _, r := range resources {
		if mod.targets[r.oldAddress()] != "" {
			r.convert()
		}
	}
	foldSubnetRoutes(resources)
	provider := mod.provide(edited)
	for i, file := range mod.files {
		if text := (hclgen.File{File: edited[i]}).Formatted(); !bytes.Equal(text, hclwrite.Format(file.Source)) {
			mod.Rewritten[file.Name], mod.Models[file.Name] = withLineEnds(text, file.Source), []string{file.Name}
		}
	}
	if mod.used {
		mod.Added[filepath.Join(mod.folder, BlocksFile)] = mod.blocks.Formatted()
	}
	if len(provider.Body().Blocks()) > 0 {
		mod.Added[filepath.Join(mod.folder, ProviderFile)] = provider.Formatted()
	}
	return nil
}

// withLineEnds keeps a file's CRLF.
func withLineEnds(text, original []byte) []byte {
	if !bytes.Contains(original, []byte("\r\n")) {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}

// Paths are a set of files' names in order.
func Paths(files map[string][]byte) []string { return slices.Sorted(maps.Keys(files)) }
