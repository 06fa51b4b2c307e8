package workdir

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestAnExpressionKeepsItsValueOnOneLine(t *testing.T) {
	for _, source := range []string{
		"{\n  a = 1 # one\n\n  b = [\n 2, // two\n 3,\n ]\n  c = { d = 4,\n e = 5 } /* x\n y */\n}",
		"{\r\n  a = 1\r\n  b = 2\r\n}",
		"{\n for k, v in {\n a = 1\n b = 2\n } :\n k => v\n if v > 1\n}",
		"(true ?\n \"a # b\" :\n \"c\")",
		"[<<EOT\nsay \"${\"hi\"}\" \\ $${x}\n%{ if true }yes%{ endif }\nEOT\n, 1]",
		"<<EOT\nalone\nEOT",
	} {
		want, problems := hclsyntax.ParseExpression([]byte(source+"\n"), "", hcl.InitialPos)
		line := oneLine([]byte(source))
		got, more := hclsyntax.ParseExpression([]byte(line), "", hcl.InitialPos)
		if problems.HasErrors() || more.HasErrors() || strings.ContainsAny(line, "\r\n") {
			t.Fatalf("%q became %q: %v %v", source, line, problems, more)
		}
		wanted, _ := want.Value(nil)
		if value, _ := got.Value(nil); !value.IsWhollyKnown() || !value.RawEquals(wanted) {
			t.Errorf("%q is %#v, and %q is %#v", source, wanted, line, value)
		}
	}
}
