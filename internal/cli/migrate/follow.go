package migrate

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// scope is where an expression stands.
type scope struct {
	*module
	file *file
	// names are the shapes of each, self, iterators and the variables of for expressions.
	names map[string]*shape
	// splat is the shape of the element that the enclosing splat expression is at.
	splat *shape
	// static is set where the CLI takes a reference, and no other expression.
	static bool
}

func (s scope) with(name string, value *shape) scope {
	names := map[string]*shape{}
	maps.Copy(names, s.names)
	names[name], s.names = value, names
	return s
}

// follow rewrites the references in an expression, and gives the shape of its value.
func (s scope) follow(node hclsyntax.Expression) *shape {
	switch e := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		root, steps := s.root(e.Traversal)
		return s.traverse(root, e.Traversal[:len(e.Traversal)-len(steps)].SourceRange(), steps)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.follow(e.Source), e.Source.Range(), e.Traversal)
	case *hclsyntax.AnonSymbolExpr:
		return s.splat
	case *hclsyntax.IndexExpr:
		s.follow(e.Key)
		return s.elements(s.follow(e.Collection), e.Range())
	case *hclsyntax.SplatExpr:
		return s.followSplat(e)
	case *hclsyntax.ForExpr:
		inner := s.with(e.ValVar, s.elements(s.follow(e.CollExpr), e.CollExpr.Range())).with(e.KeyVar, nil)
		inner.followAll(e.KeyExpr, e.CondExpr)
		if e.Group {
			return collectionOf(collectionOf(inner.follow(e.ValExpr)))
		}
		return collectionOf(inner.follow(e.ValExpr))
	case *hclsyntax.ObjectConsExpr:
		return s.followObject(e)
	case *hclsyntax.FunctionCallExpr:
		return s.followCall(e)
	case *hclsyntax.TupleConsExpr:
		return collectionOf(join(s.followAll(e.Exprs...)...))
	case *hclsyntax.ConditionalExpr:
		return join(s.followAll(e.Condition, e.TrueResult, e.FalseResult)[1:]...)
	case *hclsyntax.ParenthesesExpr:
		return s.follow(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.follow(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		s.followAll(e.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		s.follow(e.Tuple)
	case *hclsyntax.BinaryOpExpr:
		s.followAll(e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		s.follow(e.Val)
	case *hclsyntax.ObjectConsKeyExpr:
		if keyOf(e) == "" {
			s.follow(e.Wrapped)
		}
	}
	return nil
}

func (s scope) followAll(nodes ...hclsyntax.Expression) []*shape {
	shapes := make([]*shape, len(nodes))
	for i, node := range nodes {
		shapes[i] = s.follow(node)
	}
	return shapes
}

func (s scope) followObject(object *hclsyntax.ObjectConsExpr) *shape {
	built := &shape{members: map[string]*shape{}}
	for _, item := range object.Items {
		s.follow(item.KeyExpr)
		if key, value := keyOf(item.KeyExpr), s.follow(item.ValueExpr); key != "" {
			built.members[key] = value
		} else {
			built.element = join(built.element, value)
		}
	}
	return built
}

// followSplat turns the splat into a for expression if what it takes of each element is no longer a plain attribute.
func (s scope) followSplat(splat *hclsyntax.SplatExpr) *shape {
	const variable = "instance"
	source, marker := s.follow(splat.Source), splat.Item.Range()
	written, list := s.file.text(marker), s.file.text(splat.Source.Range())
	if s.splat = source; source != nil && source.element != nil {
		s.splat = source.element
	} else {
		list += "[*]" // which makes a list of a single object
	}
	s.file.replace(marker, variable)
	each, whole := s.follow(splat.Each), hcl.RangeOver(marker, splat.Each.Range())
	if first, _ := s.file.within(marker.Start.Byte, marker.End.Byte); s.file.edits[first] == (edit{marker.Start.Byte, marker.End.Byte, variable}) {
		s.file.replace(marker, written)
	} else {
		s.file.replace(hcl.RangeOver(splat.Source.Range(), whole), "[for "+variable+" in "+list+" : "+s.file.text(whole)+"]")
	}
	return collectionOf(each)
}

// The functions that hand objects on without reading their attributes.
var (
	givesAnArgument = []string{
		"coalesce", "coalescelist", "concat", "distinct", "merge", "nonsensitive", "reverse", "sensitive", "setunion", "slice", "tolist", "tomap", "toset", "try",
	}
	givesAnElement = []string{"element", "lookup", "one"}
	givesNoObject  = []string{"can", "contains", "index", "keys", "length"}
)

func (s scope) followCall(call *hclsyntax.FunctionCallExpr) *shape {
	arguments := s.followAll(call.Args...)
	if len(arguments) == 0 {
		return nil
	}
	last := len(arguments) - 1
	if call.ExpandFinal {
		arguments[last] = arguments[last].anyElement()
	}
	switch name := call.Name; {
	case slices.Contains(givesAnArgument, name):
		return join(arguments...)
	case slices.Contains(givesAnElement, name):
		return join(s.elements(arguments[0], call.Range()), join(arguments[1:]...))
	case name == "values", name == "zipmap":
		return collectionOf(s.elements(arguments[last], call.Range()))
	case name == "flatten":
		return collectionOf(arguments[0].flattened())
	case name == "setproduct":
		return collectionOf(collectionOf(join(arguments...).anyElement()))
	case name == "chunklist":
		return collectionOf(arguments[0])
	case !slices.Contains(givesNoObject, name):
		escape(join(arguments...), call.Range(), name+"() takes the whole object")
	}
	return nil
}

// elements is the shape of what a loop or a computed index gives. Over one of the peers' objects, that could be any attribute.
func (s scope) elements(of *shape, at hcl.Range) *shape {
	escape(&shape{resources: of.own()}, at, "its attributes are read by a computed name")
	return of.anyElement()
}

// escape keeps the objects in a value with their provider, as nothing shows which of their attributes are read.
func escape(value *shape, at hcl.Range, how string) {
	for _, r := range value.all() {
		r.stay(at, "%s, and Holdfast's attributes differ; name the ones that are needed", how)
	}
}
