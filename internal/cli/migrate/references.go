package migrate

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cli/workdir"
)

// edit replaces a range of a file.
type edit struct {
	at   hcl.Range
	text string
}

// redirect is the file with every reference to a migrated resource under its new type and attribute names.
func (mod *module) redirect(file workdir.File) []byte {
	var edits []edit
	for _, block := range file.Body.Blocks {
		if block.Type == "moved" || block.Type == "removed" { // they speak of the past
			continue
		}
		var iterated string // the type behind each.value
		if forEach := block.Body.Attributes["for_each"]; forEach != nil {
			if whole, ok := forEach.Expr.(*hclsyntax.ScopeTraversalExpr); ok && len(whole.Traversal) == 2 {
				iterated = mod.migratedType(whole)
			}
		}
		_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
			edits = append(edits, mod.edits(node, iterated)...)
			return nil
		})
	}
	source := slices.Clone(file.Source)
	slices.SortFunc(edits, func(a, b edit) int { return b.at.Start.Byte - a.at.Start.Byte })
	for _, e := range slices.Compact(edits) {
		source = slices.Replace(source, e.at.Start.Byte, e.at.End.Byte, []byte(e.text)...)
	}
	return source
}

func (mod *module) edits(node hclsyntax.Node, iterated string) []edit {
	switch expression := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps := expression.Traversal
		if steps.RootName() == "each" && len(steps) > 2 {
			return renameFirst(iterated, steps[2:])
		}
		if oldType := mod.migratedType(expression); oldType == vRackNetwork {
			return []edit{vRackReference(steps)}
		} else if oldType != "" {
			return append(renameFirst(oldType, steps[2:]), edit{steps[0].SourceRange(), mod.targets[oldType+"."+stepName(steps[1])]})
		}
	case *hclsyntax.RelativeTraversalExpr:
		if indexed, ok := expression.Source.(*hclsyntax.IndexExpr); ok {
			return renameFirst(mod.wholeResource(indexed.Collection), expression.Traversal)
		}
	case *hclsyntax.SplatExpr:
		if each, ok := expression.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			return renameFirst(mod.wholeResource(expression.Source), each.Traversal)
		}
	case *hclsyntax.ForExpr:
		return mod.renameInLoop(expression)
	}
	return nil
}

func (mod *module) renameInLoop(loop *hclsyntax.ForExpr) (edits []edit) {
	for _, part := range []hclsyntax.Expression{loop.KeyExpr, loop.ValExpr, loop.CondExpr} {
		if part == nil {
			continue
		}
		for _, steps := range part.Variables() {
			if steps.RootName() == loop.ValVar {
				edits = append(edits, renameFirst(mod.wholeResource(loop.CollExpr), steps[1:])...)
			}
		}
	}
	return edits
}

func stepName(step hcl.Traverser) string {
	attribute, _ := step.(hcl.TraverseAttr)
	return attribute.Name
}

// migratedType is the old type of the resource that an expression starts with, if that is migrated.
func (mod *module) migratedType(expression *hclsyntax.ScopeTraversalExpr) string {
	if steps := expression.Traversal; len(steps) > 1 && mod.targets[steps.RootName()+"."+stepName(steps[1])] != "" {
		return steps.RootName()
	}
	return ""
}

// wholeResource is migratedType for an expression that is all of a resource's instances.
func (mod *module) wholeResource(expression hclsyntax.Expression) string {
	if call, ok := expression.(*hclsyntax.FunctionCallExpr); ok && call.Name == "values" && len(call.Args) == 1 {
		expression = call.Args[0]
	}
	if whole, ok := expression.(*hclsyntax.ScopeTraversalExpr); ok && len(whole.Traversal) == 2 {
		return mod.migratedType(whole)
	}
	return ""
}

// renameFirst renames the first attribute in the steps, if the type calls it something else now.
func renameFirst(oldType string, steps hcl.Traversal) []edit {
	for _, step := range steps {
		if name := stepName(step); name != "" {
			if renamed := resultName(oldType, name); renamed != name {
				return []edit{{step.SourceRange(), "." + renamed}}
			}
			break
		}
	}
	return nil
}

// vRackReference speaks of one network per region as the peer did of one for all.
func vRackReference(steps hcl.Traversal) edit {
	networks := "holdfast_network." + stepName(steps[1])
	if len(steps) == 2 {
		return edit{steps.SourceRange(), networks}
	}
	name := stepName(steps[2])
	form, special := map[string]string{
		"id":                    anyRegion + "ovh_id",
		"regions":               "keys(%s)",
		"regions_openstack_ids": "{ for region, network in %s : region => network.id }",
		"regions_attributes":    "[for region, network in %s : { region = region, openstackid = network.id }]",
	}[name]
	if !special {
		form = anyRegion + resultName(vRackNetwork, name)
	}
	return edit{steps[:3].SourceRange(), fmt.Sprintf(form, networks)}
}

const anyRegion = "values(%s)[0]."
