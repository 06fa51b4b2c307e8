package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/peer"
)

// memberOfBlock is an argument of a block that may be there once at most.
func (r *reader) memberOfBlock(blocks []*hclsyntax.Block, name string) expression {
	if len(blocks) > 1 {
		r.resource.stay(blocks[1].DefRange(), "Holdfast takes one `%s` at most", blockName(blocks[1]))
	}
	value := r.block.module.expressionOf(r.block.file, contentOf(blocks[0]).Body.Attributes[name])
	if blocks[0].Type == "dynamic" && value.text != "" {
		value.text = "one(" + r.loopOver(blocks[0], value.inline()) + ")"
		if _, isConstant := constant(value.node); !isConstant {
			value.node = nil
		}
	}
	return value
}

// contentOf is the block that has a nested block's arguments.
func contentOf(b *hclsyntax.Block) *hclsyntax.Block {
	if contents := nestedBlocks(b.Body, "content"); b.Type == "dynamic" && len(contents) > 0 {
		return contents[0]
	}
	return b
}

// listOf turns nested blocks, dynamic ones too, into one list of objects.
func (r *reader) listOf(blocks []*hclsyntax.Block, row peer.Attribute, ours field.Type) expression {
	var list listBuilder
	var lengths []string
	for _, b := range blocks {
		if b.Type == "dynamic" {
			list.addList(r.loopOver(b, r.objectOf(contentOf(b), row, ours)))
			lengths = append(lengths, "length("+r.block.module.expressionOf(r.block.file, b.Body.Attributes["for_each"]).text+")")
		} else if !r.isBlank(b) {
			list.addObject(r.objectOf(b, row, ours))
		}
	}
	if row.ZeroIsUnset && len(lengths) == len(blocks) {
		return expression{text: strings.Join(lengths, " + ") + " == 0 ? null : " + list.String()}
	}
	return expression{text: cmp.Or(list.String(), "[]")}
}

// isBlank reports whether a block says nothing. The OpenStack provider skips it, and sends the list without it.
func (r *reader) isBlank(b *hclsyntax.Block) bool {
	return !slices.ContainsFunc(attributesOf(b.Body), func(a *hclsyntax.Attribute) bool {
		return !r.block.module.expressionOf(r.block.file, a).alwaysZero(field.StringShape)
	})
}

// objectOf edits a block's body in place, which keeps its comments and layout.
func (r *reader) objectOf(b *hclsyntax.Block, row peer.Attribute, ours field.Type) string {
	f := r.block.file
	for _, attribute := range attributesOf(b.Body) {
		member, known := peer.Find(row.Members, attribute.Name)
		if !known && row.Needless == "" {
			r.resource.stay(attribute.SrcRange, "Holdfast has no counterpart of `%s.%s`", row.Name, attribute.Name)
		}
		value := r.block.module.expressionOf(f, attribute)
		if i := slices.IndexFunc(ours.Members, func(a field.Attribute) bool { return a.Name == member.Target() }); i >= 0 && member.ZeroIsUnset {
			value = value.unlessZero(ours.Members[i].Type.Shape)
		}
		f.replace(attribute.SrcRange, cmp.Or(member.Target(), attribute.Name)+" = "+cmp.Or(value.text, "null"))
	}
	return f.text(hcl.RangeBetween(b.OpenBraceRange, b.CloseBraceRange))
}

func (r *reader) loopOver(dynamic *hclsyntax.Block, element string) string {
	collection := r.block.module.expressionOf(r.block.file, dynamic.Body.Attributes["for_each"])
	return loop(contentOf(dynamic).Body, iteratorName(dynamic), iteratorName(dynamic), collection.text, element)
}
