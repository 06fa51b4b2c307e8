package migrate

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform-provider-holdfast/internal/engine/field"
)

// expression is an argument's value as source text. The zero value is an argument that is left out.
type expression struct {
	text string
	// node is what the text was written from, in module. It is nil for text that the migration has put together.
	node   hclsyntax.Expression
	module *module
}

func (mod *module) expressionOf(f *file, attribute *hclsyntax.Attribute) expression {
	if attribute == nil {
		return expression{}
	}
	return mod.expressionAt(f, attribute.Expr)
}

func (mod *module) expressionAt(f *file, node hclsyntax.Expression) expression {
	return expression{f.text(node.Range()), node, mod}
}

// operand is the text in a form that can stand beside an operator.
func (e expression) operand() string {
	node, _ := hclsyntax.ParseExpression([]byte(e.text), "", hcl.InitialPos)
	switch node.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return "(" + e.text + ")"
	}
	return e.inline()
}

// inline is the text in a form that more can follow on its line, which a heredoc does not allow.
func (e expression) inline() string {
	if strings.HasPrefix(e.text, "<<") {
		return "(" + e.text + "\n)"
	}
	return e.text
}

// keyOf is a constant as text, such as an object's key, or "".
func keyOf(node hclsyntax.Expression) string {
	value, _ := constant(node)
	if text, err := convert.Convert(value, cty.String); err == nil && text.IsKnown() && !text.IsNull() {
		return text.AsString()
	}
	return ""
}

func constant(node hclsyntax.Expression) (cty.Value, bool) {
	if node != nil {
		if value, problems := node.Value(nil); !problems.HasErrors() && value.IsWhollyKnown() {
			return value, true
		}
	}
	return cty.DynamicVal, false
}

// unlessZero is the value with null in place of zero.
func (e expression) unlessZero(shape field.Shape) expression {
	if e.alwaysZero(shape) {
		return expression{}
	} else if !e.mayBeZero(shape) {
		return e
	}
	test := "try(length(" + e.inline() + "), 0) == 0"
	switch shape {
	case field.StringShape:
		test = e.operand() + ` == ""`
	case field.NumberShape:
		test = "tonumber(" + e.inline() + ") == 0"
	case field.BoolShape:
		test = "tobool(" + e.inline() + ") == false"
	}
	return expression{text: test + " ? null : " + e.operand()}
}

// or is the value with a fallback in place of null.
func (e expression) or(fallback string) expression {
	if e.always(cty.Value.IsNull) {
		return expression{text: fallback}
	} else if !e.mayBeNull() {
		return e
	}
	return expression{text: "coalesce(" + e.inline() + ", " + fallback + ")"}
}

// choose is one text while the flag is true, and else the other. "" is an argument that is left out.
func (e expression) choose(then, otherwise string) string {
	flag := e.or("false").operand()
	switch {
	case e.text == "" || e.alwaysZero(field.BoolShape):
		return otherwise
	case e.always(func(value cty.Value) bool { return !isZero(value, field.BoolShape) }):
		return then
	case then == "false" && otherwise == "true":
		return "!" + flag
	}
	return flag + " ? " + then + " : " + expression{text: cmp.Or(otherwise, "null")}.operand()
}
