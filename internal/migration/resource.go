package migration

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-holdfast/internal/catalog"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/hclgen"
	"terraform-provider-holdfast/internal/workdir"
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
	entry, _ := catalog.ForType(r.oldType)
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

// text is an argument's source, or "".
func text(body *hclwrite.Body, name string) string {
	if attribute := body.GetAttribute(name); attribute != nil {
		return strings.TrimSpace(string(attribute.Expr().BuildTokens(nil).Bytes()))
	}
	return ""
}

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

func blockName(block *hclwrite.Block) string {
	if block.Type() == "dynamic" && len(block.Labels()) == 1 {
		return block.Labels()[0]
	}
	return block.Type()
}

func (r *resource) takeBlocks(name string) []*hclwrite.Block {
	blocks := cloud.Where(r.body.Blocks(), func(block *hclwrite.Block) bool { return blockName(block) == name })
	for _, block := range blocks {
		r.body.RemoveBlock(block)
	}
	return blocks
}

// members are a block's arguments in the order of the source.
func members(body *hclwrite.Body, renames map[string]string) []hclgen.Member {
	tokens, attributes := body.BuildTokens(nil), body.Attributes()
	position := func(name string) int { return slices.Index(tokens, attributes[name].BuildTokens(nil)[0]) }
	names := slices.SortedFunc(maps.Keys(attributes), func(a, b string) int { return position(a) - position(b) })
	return cloud.Each(names, func(name string) hclgen.Member {
		return hclgen.Member{Name: cmp.Or(renames[name], name), Expression: text(body, name)}
	})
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

// listBuilder joins single objects and loops into one expression.
type listBuilder struct{ objects, loops []string }

// addLoop takes an object that says ITERATOR.key and ITERATOR.value.
func (l *listBuilder) addLoop(collection, iterator, object string) {
	variables := "item"
	if strings.Contains(object, iterator+".key") {
		variables = "item_key, item"
	}
	object = regexp.MustCompile(`(^|[^\w.])`+regexp.QuoteMeta(iterator)+`\.(key|value)\b`).ReplaceAllString(object, "${1}item_$2")
	l.loops = append(l.loops, fmt.Sprintf("[for %s in %s : %s]", variables, collection, strings.ReplaceAll(object, "item_value", "item")))
}

func (l *listBuilder) String() string {
	lists := l.loops
	if len(l.objects) > 0 {
		lists = append([]string{hclgen.List(l.objects)}, lists...)
	}
	if len(lists) > 1 {
		return "concat(" + strings.Join(lists, ", ") + ")"
	}
	return strings.Join(lists, "")
}

var simple = regexp.MustCompile(`^[\w.]+$`)

func grouped(expression string) string {
	if simple.MatchString(expression) {
		return expression
	}
	return "(" + expression + ")"
}

func not(expression string) string {
	if opposite, constant := map[string]string{"": "", "true": "false", "false": "true"}[expression]; constant {
		return opposite
	}
	return "!" + grouped(expression)
}

// member is the source of one member of an object or a map, or "" if a literal one lacks it.
func member(expression, key string) string {
	parsed, _ := hclsyntax.ParseExpression([]byte(expression), "", hcl.InitialPos)
	object, literal := parsed.(*hclsyntax.ObjectConsExpr)
	if expression == "" {
		return ""
	} else if !literal {
		return fmt.Sprintf("try(%s[%s], null)", grouped(expression), hclgen.Quote(key))
	}
	for _, item := range object.Items {
		if strings.Trim(string(item.KeyExpr.Range().SliceBytes([]byte(expression))), `"`) == key {
			return string(item.ValueExpr.Range().SliceBytes([]byte(expression)))
		}
	}
	return ""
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
