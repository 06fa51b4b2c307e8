package migrate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
)

// module is one folder, which several calls may share.
type module struct {
	*migration
	folder string
	files  []*file
	// json has the text of the files in JSON, which are not edited.
	json map[string][]byte
	// declared has the top-level blocks by type and labels, as in "resource.TYPE.NAME", with overrides last.
	declared map[string][]block
	locals   map[string][]*hclsyntax.Attribute

	calls   []block
	callees map[string]*module
	// addresses are those that it is called by, each with a dot after it.
	addresses []string

	// resources are the peers' resources and data sources, by their old address. ordered has them as the files do.
	resources map[string]*resource
	ordered   []*resource
	// followed has the shape of each argument whose references have been rewritten.
	followed map[*hclsyntax.Attribute]*shape
	// provided has, by alias, each configuration of Holdfast that the module needs, with what is in its way.
	provided map[string]string
	// aliases are the configurations that its callers must hand it.
	aliases   []string
	additions map[string]hclgen.File
}

// block is a top-level block with its place.
type block struct {
	*hclsyntax.Block
	module *module
	file   *file
}

// argument is one of the block's own arguments. Its node is nil if it is not there.
func (b block) argument(name string) expression {
	return b.module.expressionOf(b.file, b.Body.Attributes[name])
}

// load reads a folder and the local modules that it calls. call is nil for the root.
func (m *migration) load(folder string, call *block, address string) error {
	const deepest = 30
	if strings.Count(address, "module.") > deepest {
		return fmt.Errorf("the module in %s calls itself; correct the `source` that leads back to it", folder)
	}
	i := slices.IndexFunc(m.modules, func(mod *module) bool { return m.dir.Resolve(mod.folder) == m.dir.Resolve(folder) })
	if i < 0 {
		mod, err := m.read(folder)
		if err != nil {
			return err
		}
		i, m.modules = len(m.modules), append(m.modules, mod)
	}
	mod := m.modules[i]
	if mod.addresses = append(mod.addresses, address); call != nil && call.module.callees[call.Labels[0]] == nil {
		call.module.callees[call.Labels[0]] = mod
		mod.calls = append(mod.calls, call.module.declared["module."+call.Labels[0]]...)
	}
	for _, call := range mod.blocks("module") {
		if source := workdir.Literal(call.Block, "source"); len(call.Labels) == 1 && (strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")) {
			if err := m.load(filepath.Join(folder, source), &call, address+"module."+call.Labels[0]+"."); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *migration) read(folder string) (*module, error) {
	parsed, err := m.dir.Module(folder)
	if err != nil {
		return nil, err
	}
	mod := &module{
		migration: m, folder: folder, files: cloud.Each(parsed, newFile),
		declared: map[string][]block{}, locals: map[string][]*hclsyntax.Attribute{}, callees: map[string]*module{}, resources: map[string]*resource{},
		followed: map[*hclsyntax.Attribute]*shape{}, provided: map[string]string{}, additions: map[string]hclgen.File{},
	}
	mod.files = append(cloud.Where(mod.files, func(f *file) bool { return !f.isOverride() }), cloud.Where(mod.files, (*file).isOverride)...)
	for _, b := range mod.blocks() {
		mod.declared[b.key()] = append(mod.declared[b.key()], b)
	}
	for _, locals := range mod.declared["locals"] {
		for name, attribute := range locals.Body.Attributes {
			mod.locals[name] = append(mod.locals[name], attribute)
		}
	}
	mod.json, err = m.dir.JSONFiles(folder)
	return mod, err
}

func (b block) key() string { return strings.Join(append([]string{b.Type}, b.Labels...), ".") }

// blocks are the top-level blocks of the given types, or of all.
func (mod *module) blocks(types ...string) (blocks []block) {
	for _, f := range mod.files {
		for _, b := range f.Body.Blocks {
			if len(types) == 0 || slices.Contains(types, b.Type) {
				blocks = append(blocks, block{b, mod, f})
			}
		}
	}
	return blocks
}

func (mod *module) isRoot() bool { return mod == mod.modules[0] }

func (mod *module) file(name string) *file {
	if i := slices.IndexFunc(mod.files, func(f *file) bool { return f.Name == name }); i >= 0 {
		return mod.files[i]
	}
	return nil
}

// addition is one of the files that the migration adds to the module.
func (mod *module) addition(name string) hclgen.File {
	if _, started := mod.additions[name]; !started {
		mod.additions[name] = hclgen.File{File: hclwrite.NewEmptyFile()}
	}
	return mod.additions[name]
}

// attributesOf are a body's arguments in the order of the source.
func attributesOf(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
}

// blockName is a nested block's type, whether it is dynamic or not.
func blockName(b *hclsyntax.Block) string {
	if b.Type == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Type
}

func nestedBlocks(body *hclsyntax.Body, name string) []*hclsyntax.Block {
	return cloud.Where(body.Blocks, func(b *hclsyntax.Block) bool { return blockName(b) == name })
}
