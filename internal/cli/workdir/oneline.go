package workdir

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// oneLine is an expression without line breaks and comments, since Terraform's console reads a line at a time.
func oneLine(source []byte) string {
	tokens, _ := hclsyntax.LexExpression(append(slices.Clone(source), '\n'), "", hcl.InitialPos) // it was parsed before
	return joinTokens(tokens)
}

// quoteTemplate is a string of a JSON file as an expression.
func quoteTemplate(template string) string {
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos) // the console reports what is wrong
	return `"` + joinTokens(tokens) + `"`
}

var quotedText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// joinTokens writes a heredoc as a quoted string, and a comma where a line break parts an object's members.
func joinTokens(tokens hclsyntax.Tokens) string {
	var line strings.Builder
	inObject := []bool{false} // for each open bracket
	var previous hclsyntax.Token
	for _, token := range tokens {
		written, innermost := string(token.Bytes), len(inObject)-1
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if !strings.HasSuffix(written, "\n") || !inObject[innermost] || previous.Type == hclsyntax.TokenOBrace || previous.Type == hclsyntax.TokenComma {
				continue
			}
			token.Type, written = hclsyntax.TokenComma, ","
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			inObject = append(inObject, token.Type == hclsyntax.TokenOBrace)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			inObject = inObject[:max(innermost, 1)]
		case hclsyntax.TokenIdent:
			inObject[innermost] = inObject[innermost] && (written != "for" || previous.Type != hclsyntax.TokenOBrace)
		case hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
			written = `"`
		case hclsyntax.TokenStringLit:
			written = quotedText.Replace(written)
		default:
		}
		if token.Range.Start.Byte > previous.Range.End.Byte {
			line.WriteString(" ")
		}
		line.WriteString(written)
		previous = token
	}
	return strings.TrimSpace(line.String())
}
