package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// resource is one resource block being edited.
type resource struct {
	*module
	file          *hclwrite.File
	block         *hclwrite.Block
	body          *hclwrite.Body
	oldType, name string
}

func (r *resource) oldAddress() string { return r.oldType + "." + r.name }
func (r *resource) address() string    { return r.targets[r.oldAddress()] + "." + r.name }

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "timeouts"}

func (r *resource) convert() {
	r.used = true
	r.block.SetLabels([]string{r.targets[r.oldAddress()], r.name})
	if r.oldType != vRackNetwork {
		r.blocks.Moved(r.oldAddress(), r.address())
	}
	if provider := text(r.body, "provider"); provider != "" {
		r.set("provider", ownProvider(provider))
	}
	shape := shapes[r.oldType]
	if shape.reshape != nil {
		shape.reshape(r)
	}
	for old, renamed := range shape.arguments {
		r.body.RenameAttribute(old, renamed)
	}
	for _, limits := range r.takeBlocks("timeouts") {
		r.set("timeouts", hclgen.Object(members(limits.Body(), nil)))
	}
	r.dropUnknown()
}

// dropUnknown removes what Holdfast has no argument for. Values that are not configured are left to the cloud.
func (r *resource) dropUnknown() {
	entry, _ := entryFor(r.oldType)
	known := func(name string) bool {
		return slices.Contains(metaArguments, name) || slices.ContainsFunc(entry.Attributes(), func(a field.Attribute) bool { return a.Name == name && !a.Is(field.Computed) })
	}
	drop := func(name string) {
		if !slices.Contains([]string{"service_name", "object_type", "vendor_options"}, name) {
			r.note("%s%s: `%s` was left out, as Holdfast has no such argument. The object keeps its value.", r.calls[0], r.address(), name)
		}
	}
	for name := range r.body.Attributes() {
		if !known(name) {
			r.body.RemoveAttribute(name)
			drop(name)
		}
	}
	for _, block := range r.body.Blocks() {
		switch block.Type() {
		case "provisioner", "connection":
		case "lifecycle":
			if ignored := text(block.Body(), "ignore_changes"); strings.HasPrefix(ignored, "[") {
				names := cloud.Each(identifier.FindAllString(ignored, -1), func(name string) string { return resultName(r.oldType, name) })
				hclgen.Set(block.Body(), "ignore_changes", hclgen.List(cloud.Where(names, known)))
			}
		default:
			r.body.RemoveBlock(block)
			drop(blockName(block))
		}
	}
}

var identifier = regexp.MustCompile(`[a-z_][a-z0-9_]*`)

// take removes an argument and gives its source.
func (r *resource) take(name string) string {
	source := text(r.body, name)
	r.body.RemoveAttribute(name)
	return source
}

// set sets an argument, unless there is nothing to set it to.
func (r *resource) set(name, expression string) {
	if expression != "" {
		hclgen.Set(r.body, name, expression)
	}
}

func (r *resource) takeBlocks(name string) []*hclwrite.Block {
	blocks := cloud.Where(r.body.Blocks(), func(block *hclwrite.Block) bool { return blockName(block) == name })
	for _, block := range blocks {
		r.body.RemoveBlock(block)
	}
	return blocks
}

// listFrom turns nested blocks, dynamic ones too, into one list of objects.
func (r *resource) listFrom(blockType, argument string, renames map[string]string) {
	var list listBuilder
	for _, block := range r.takeBlocks(blockType) {
		content := block.Body().FirstMatchingBlock("content", nil)
		if block.Type() != "dynamic" || content == nil {
			list.objects = append(list.objects, hclgen.Object(members(block.Body(), renames)))
			continue
		}
		list.addLoop(text(block.Body(), "for_each"), cmp.Or(text(block.Body(), "iterator"), blockType), hclgen.Object(members(content.Body(), renames)))
	}
	r.set(argument, list.String())
}

// companion adds a resource of the same name for a part that the peer kept inside this one. It repeats as
// this one does, and is imported by the ID that id gives for each instance. self is this resource's instance.
func (r *resource) companion(typeName string, arguments func(self string) []hclgen.Member, id func(workdir.Instance) string) {
	body, self := hclgen.File{File: r.file}.Block("resource", typeName, r.name), r.address()
	for _, name := range []string{"count", "for_each", "provider", "region"} {
		if source := text(r.body, name); source != "" {
			hclgen.Set(body, name, source)
			self += map[string]string{"count": "[count.index]", "for_each": "[each.key]"}[name]
		}
	}
	for _, argument := range arguments(self) {
		if argument.Expression != "" {
			hclgen.Set(body, argument.Name, argument.Expression)
		}
	}
	for _, instance := range r.instances(r.oldType, r.name) {
		r.importAs(instance.Module+typeName+"."+r.name+instance.Key, id(instance))
	}
}

// importAs writes to the root module, the only one that can import.
func (mod *module) importAs(address, id string) {
	root := mod.modules[0]
	root.used = true
	root.blocks.Import(address, id)
}
