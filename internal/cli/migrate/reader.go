package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/peer"
)

// reader gives a block's values by the paths of a descriptor, and knows which of them nothing has asked for.
type reader struct {
	resource *resource
	block    block
	taken    map[string]bool
}

// read is the value of a row, which ours is the type for, with its place.
func (r *reader) read(row peer.Attribute, ours field.Type) (_ expression, at hcl.Range, given bool) {
	name, member, nested := strings.Cut(row.Name, ".")
	attribute, blocks := r.block.Body.Attributes[name], nestedBlocks(r.block.Body, name)
	var value expression
	switch {
	case attribute != nil && nested:
		value, at = r.memberOf(r.block.argument(name), row, member), attribute.SrcRange
	case attribute != nil:
		value, at = r.without(r.block.argument(name), name), attribute.SrcRange
	case len(blocks) > 0 && nested:
		value, at = r.memberOfBlock(blocks, member), blocks[0].DefRange()
	case len(blocks) > 0:
		value, at = r.listOf(blocks, row, ours), blocks[0].DefRange()
	}
	if !nested || value.text != "" {
		r.taken[row.Name] = true
	}
	return value, at, value.text != ""
}

// memberOf is one member of an object or a map. A map that Holdfast takes whole gives up a member only if it is
// written out, and all that the descriptor knows of it can be carried over.
func (r *reader) memberOf(object expression, row peer.Attribute, key string) expression {
	name, _, _ := strings.Cut(row.Name, ".")
	_, isWhole := peer.Find(r.resource.peer.Attributes, name)
	written, ok := object.node.(*hclsyntax.ObjectConsExpr)
	if !ok && !isWhole {
		return expression{text: "try(" + object.operand() + "." + key + ", null)"}
	} else if !ok {
		return expression{}
	}
	members := map[string]expression{}
	for _, item := range written.Items {
		members[keyOf(item.KeyExpr)] = r.block.module.expressionAt(r.block.file, item.ValueExpr)
	}
	if isWhole && slices.ContainsFunc(r.resource.peer.Attributes, func(other peer.Attribute) bool {
		key, isMember := strings.CutPrefix(other.Name, name+".")
		return isMember && other.Implied != nil && members[key].text != "" && !members[key].isOneOf(other.Implied)
	}) {
		return expression{}
	}
	return members[key]
}

// without is a map without the members that have been taken.
func (r *reader) without(object expression, name string) expression {
	written, ok := object.node.(*hclsyntax.ObjectConsExpr)
	if !ok {
		return object
	}
	left := cloud.Where(written.Items, func(item hclsyntax.ObjectConsItem) bool { return !r.taken[name+"."+keyOf(item.KeyExpr)] })
	if len(left) == 0 {
		return expression{}
	} else if len(left) == len(written.Items) {
		return object
	}
	return expression{node: written, module: object.module, text: hclgen.Object(cloud.Each(left, func(item hclsyntax.ObjectConsItem) hclgen.Member {
		return hclgen.Member{Name: r.block.file.text(item.KeyExpr.Range()), Expression: r.block.module.expressionAt(r.block.file, item.ValueExpr).inline()}
	}))}
}

// variablesOf are the references in an argument, or in the blocks of that name.
func (r *reader) variablesOf(name string) (variables []hcl.Traversal) {
	if attribute := r.block.Body.Attributes[name]; attribute != nil {
		return attribute.Expr.Variables()
	}
	for _, b := range nestedBlocks(r.block.Body, name) {
		variables = append(variables, variablesIn(b.Body)...)
	}
	return variables
}

// checkAllTaken keeps the resource with its provider if it has anything that its descriptor does not know.
func (r *reader) checkAllTaken() {
	check := func(path string, at hcl.Range) {
		if !r.taken[path] {
			r.resource.stay(at, "Holdfast has no counterpart of `%s`", path)
		}
	}
	for _, attribute := range attributesOf(r.block.Body) {
		if object, ok := attribute.Expr.(*hclsyntax.ObjectConsExpr); ok && !r.taken[attribute.Name] && !isMeta(attribute.Name) {
			for _, item := range object.Items {
				check(attribute.Name+"."+keyOf(item.KeyExpr), item.KeyExpr.Range())
			}
		} else if !isMeta(attribute.Name) && !slices.ContainsFunc(Paths(r.taken), func(path string) bool { return strings.HasPrefix(path, attribute.Name+".") }) {
			check(attribute.Name, attribute.SrcRange)
		}
	}
	for _, b := range r.block.Body.Blocks {
		if name := blockName(b); !isMeta(name) && !r.taken[name] {
			for _, attribute := range attributesOf(contentOf(b).Body) {
				check(name+"."+attribute.Name, attribute.SrcRange)
			}
		}
	}
}
