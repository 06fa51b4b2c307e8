package migrate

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

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
)

// text is an argument's source, or "".
func text(body *hclwrite.Body, name string) string {
	if attribute := body.GetAttribute(name); attribute != nil {
		return strings.TrimSpace(string(attribute.Expr().BuildTokens(nil).Bytes()))
	}
	return ""
}

func blockName(block *hclwrite.Block) string {
	if block.Type() == "dynamic" && len(block.Labels()) == 1 {
		return block.Labels()[0]
	}
	return block.Type()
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
