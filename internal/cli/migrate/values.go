package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform-provider-holdfast/internal/engine/field"
)

// alternatives are all that the value can come from, through conditions, locals and variables. A variable is among
// them itself, as anyone may set it.
func (e expression) alternatives() []hclsyntax.Expression {
	var found []hclsyntax.Expression
	seen := map[hclsyntax.Expression]bool{}
	var visit func(*module, hclsyntax.Expression)
	visit = func(mod *module, node hclsyntax.Expression) {
		if seen[node] {
			return
		}
		switch seen[node] = true; n := node.(type) {
		case *hclsyntax.ParenthesesExpr:
			visit(mod, n.Expression)
		case *hclsyntax.TemplateWrapExpr:
			visit(mod, n.Wrapped)
		case *hclsyntax.ConditionalExpr:
			visit(mod, n.TrueResult)
			visit(mod, n.FalseResult)
		default:
			for _, local := range mod.locals[nameUnder("local", node)] {
				visit(mod, local.Expr)
			}
			if name := nameUnder("var", node); name != "" {
				for _, b := range slices.Concat(mod.declared["variable."+name], mod.calls) {
					if given := b.argument(map[string]string{"variable": "default", "module": name}[b.Type]); given.node != nil {
						visit(b.module, given.node)
					}
				}
			}
			if mod.locals[nameUnder("local", node)] == nil {
				found = append(found, node)
			}
		}
	}
	if e.node == nil {
		return []hclsyntax.Expression{nil}
	}
	visit(e.module, e.node)
	return found
}

// nameUnder is NAME if the expression is just ROOT.NAME, and else "".
func nameUnder(root string, node hclsyntax.Expression) string {
	if plain, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(plain.Traversal) == 2 && plain.Traversal.RootName() == root {
		return stepName(plain.Traversal[1])
	}
	return ""
}

// always reports whether the value is a constant that passes the test, whichever way it comes.
func (e expression) always(test func(cty.Value) bool) bool {
	return !slices.ContainsFunc(e.alternatives(), func(node hclsyntax.Expression) bool {
		value, isConstant := constant(node)
		return !isConstant || !test(value)
	})
}

func (e expression) isOneOf(texts []string) bool {
	return e.always(func(value cty.Value) bool {
		text, err := convert.Convert(value, cty.String)
		return value.IsNull() || err == nil && slices.Contains(texts, text.AsString())
	})
}

// isZero reports whether a value is null, or is zero once it is converted to the shape.
func isZero(value cty.Value, shape field.Shape) bool {
	if value.IsNull() || value.CanIterateElements() {
		return value.IsNull() || value.LengthInt() == 0
	}
	text, _ := convert.Convert(value, cty.String) // every other value is a primitive
	return text.AsString() == map[field.Shape]string{field.NumberShape: "0", field.BoolShape: "false"}[shape]
}

func (e expression) alwaysZero(shape field.Shape) bool {
	return e.always(func(value cty.Value) bool { return isZero(value, shape) })
}

// mayBeZero is false only if the value is sure to be null or more than zero.
func (e expression) mayBeZero(shape field.Shape) bool {
	return e.node == nil || slices.ContainsFunc(e.alternatives(), func(node hclsyntax.Expression) bool {
		if value, isConstant := constant(node); isConstant {
			return !value.IsNull() && isZero(value, shape)
		}
		switch n := node.(type) {
		case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
			return false // an empty one is a constant
		case *hclsyntax.TemplateExpr:
			return shape != field.StringShape || !slices.ContainsFunc(n.Parts, func(part hclsyntax.Expression) bool { return keyOf(part) != "" })
		case *hclsyntax.FunctionCallExpr:
			return n.Name != "cidrhost" && n.Name != "cidrsubnet" &&
				(n.Name != "concat" || !slices.ContainsFunc(n.Args, func(list hclsyntax.Expression) bool { return !(expression{"", list, e.module}).mayBeZero(shape) }))
		}
		return !e.module.isID(staticSteps(node))
	})
}

// isID reports whether a reference is to a resource's own ID, or to one that Holdfast stores, which is never "".
func (mod *module) isID(steps hcl.Traversal) bool {
	if len(steps) < 3 || slices.Contains([]string{"var", "local", "each", "module"}, stepName(steps[0])) {
		return false
	}
	name := stepName(steps[len(steps)-1])
	r, _ := mod.resourceAt(steps)
	return name == "id" || r != nil && !r.stays && strings.HasSuffix(name, "_id")
}

// mayBeNull is true if the configuration shows a way for the value to be null.
func (e expression) mayBeNull() bool {
	return slices.ContainsFunc(e.alternatives(), func(node hclsyntax.Expression) bool {
		if value, isConstant := constant(node); isConstant {
			return value.IsNull()
		}
		switch n := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			return n.Name == "try" || slices.Contains(givesAnElement, n.Name)
		case *hclsyntax.ScopeTraversalExpr:
			return nameUnder("var", node) == ""
		case *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, nil:
			return true
		}
		return false
	})
}
