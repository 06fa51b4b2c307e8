// Package hclgen writes configuration. Text from the cloud only ever goes in as a quoted string.
package hclgen

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Source is the provider's entry in required_providers.
const Source = `{ source = "holdfast/holdfast" }`

// File is configuration in the making.
type File struct{ *hclwrite.File }

// NewFile starts with a comment.
func NewFile(comment string) File {
	f := File{hclwrite.NewEmptyFile()}
	f.Comment(comment)
	return f
}

// Comment adds one line.
func (f File) Comment(text string) {
	f.Body().AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + strings.Join(strings.Fields(text), " ") + "\n")}})
}

// Block adds a block after an empty line.
func (f File) Block(blockType string, labels ...string) *hclwrite.Body {
	f.Body().AppendNewline()
	return f.Body().AppendNewBlock(blockType, labels).Body()
}

// Require adds the block that names the provider.
func (f File) Require() {
	Set(f.Block("terraform").AppendNewBlock("required_providers", nil).Body(), "holdfast", Source)
}

// Import adds an import block. The address is an expression.
func (f File) Import(address, id string) {
	body := f.Block("import")
	Set(body, "to", address)
	Set(body, "id", Quote(id))
}

// Moved adds a moved block.
func (f File) Moved(from, to string) {
	body := f.Block("moved")
	Set(body, "from", from)
	Set(body, "to", to)
}

// Removed adds a block that forgets a resource without destroying it. A CLI that could destroy it is told not to.
func (f File) Removed(address string, canDestroy bool) {
	body := f.Block("removed")
	Set(body, "from", address)
	if canDestroy {
		Set(body.AppendNewBlock("lifecycle", nil).Body(), "destroy", "false")
	}
}

// Formatted is the text as `fmt` would leave it.
func (f File) Formatted() []byte { return hclwrite.Format(f.Bytes()) }

// Set sets an argument to an expression's source text.
func Set(body *hclwrite.Body, name, expression string) {
	body.SetAttributeRaw(name, hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(expression)}})
}

// Quote is a string literal, with quotes, `${` and `%{` escaped.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// List is a list of expressions, one to a line if that reads better.
func List(elements []string) string {
	const width = 80
	if line := strings.Join(elements, ", "); len(elements) < 2 || len(line) <= width {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(elements, ",\n") + ",\n]"
}

// Member is a name and an expression.
type Member struct{ Name, Expression string }

// Object is an object on one line.
func Object(members []Member) string {
	parts := make([]string, len(members))
	for i, member := range members {
		parts[i] = fmt.Sprintf("%s = %s", member.Name, member.Expression)
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}
