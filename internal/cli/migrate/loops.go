package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cloud"
)

// routeVariable takes the place of each and count in a resource that becomes a list's elements.
const routeVariable = "route"

// nameIterators turns the iterators of a block that migrates into the variables of the for expressions that it will
// have. That comes before all else, as an edit of a larger expression fixes the text inside it.
func (s scope) nameIterators(r *resource, b block) {
	for _, dynamic := range cloud.Where(b.Body.Blocks, func(nested *hclsyntax.Block) bool { return nested.Type == "dynamic" }) {
		s.nameIterator(r, contentOf(dynamic).Body, iteratorName(dynamic), iteratorName(dynamic))
	}
	if r.owner != nil && r.repeatsAlone() {
		s.nameIterator(r, b.Body, "each", routeVariable)
		s.nameIterator(r, b.Body, "count", routeVariable)
	}
}

func (s scope) nameIterator(r *resource, body *hclsyntax.Body, iterator, variable string) {
	for _, steps := range usesOf(iterator, body) {
		switch {
		case len(steps) < 2:
			r.stay(steps.SourceRange(), "`%s` is used whole here; use its key and its value", iterator)
		case stepName(steps[1]) == "key":
			s.file.replace(steps[:2].SourceRange(), variable+"_key")
		default:
			s.file.replace(steps[:2].SourceRange(), variable)
		}
	}
}

func usesOf(iterator string, body *hclsyntax.Body) []hcl.Traversal {
	return cloud.Where(variablesIn(body), func(steps hcl.Traversal) bool { return steps.RootName() == iterator })
}

func variablesIn(body *hclsyntax.Body) (variables []hcl.Traversal) {
	for _, attribute := range attributesOf(body) {
		variables = append(variables, attribute.Expr.Variables()...)
	}
	for _, nested := range body.Blocks {
		variables = append(variables, variablesIn(nested.Body)...)
	}
	return variables
}

// loop is the for expression that gives an element for each repetition of a body.
func loop(body *hclsyntax.Body, iterator, variable, collection, element string) string {
	if slices.ContainsFunc(usesOf(iterator, body), func(steps hcl.Traversal) bool { return len(steps) > 1 && stepName(steps[1]) == "key" }) {
		variable = variable + "_key, " + variable
	}
	return "[for " + variable + " in " + expression{text: collection}.operand() + " : " + element + "]"
}

// listBuilder joins single objects and whole lists into one expression, in their order.
type listBuilder struct {
	lists   []string
	objects []string
}

func (l *listBuilder) addObject(object string) { l.objects = append(l.objects, object) }

func (l *listBuilder) addList(list string) { l.lists, l.objects = append(l.parts(), list), nil }

func (l *listBuilder) parts() []string {
	if len(l.objects) == 0 {
		return l.lists
	}
	return append(slices.Clone(l.lists), "["+strings.Join(l.objects, ", ")+"]")
}

func (l *listBuilder) String() string {
	if parts := l.parts(); len(parts) > 1 {
		return "concat(" + strings.Join(parts, ", ") + ")"
	}
	return strings.Join(l.parts(), "")
}
