package migrate

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
)

// followReferences rewrites every reference in the module to what migrates.
func (mod *module) followReferences() {
	for _, b := range mod.blocks() {
		switch s := b.scope(); b.Type {
		case "moved", "removed", "terraform": // the first two speak of the past
		case "import":
			s.followImport(b)
		case "locals":
			for _, local := range attributesOf(b.Body) {
				mod.followOnce(local)
			}
		case "output":
			if s.followBody(b.Body, ""); mod.isRoot() {
				escape(mod.followed[b.Body.Attributes["value"]], b.DefRange(), "the whole object is an output")
			}
		case "module":
			s.followModuleCall(b)
		default:
			if r := b.resource(); r != nil && !r.stays {
				s.nameIterators(r, b)
				s = s.with("self", &shape{resources: []*resource{r}})
			}
			if b.Type == "variable" {
				s.checkTypeConstraint(b)
			}
			s.followBody(b.Body, "the whole object is an argument")
		}
	}
}

// resource is the peer's resource or data source that the block defines, if it is one.
func (b block) resource() *resource {
	if r := b.module.resources[strings.TrimPrefix(b.key(), "resource.")]; r != nil && !r.isRewritten() {
		return r
	}
	return nil
}

// scope is that of the block's arguments.
func (b block) scope() scope {
	s := scope{module: b.module, file: b.file}
	if forEach := b.Body.Attributes["for_each"]; forEach != nil && b.Type != "locals" {
		return s.with("each", iterator(s.elements(b.module.followOnce(forEach), forEach.SrcRange)))
	}
	return s
}

func iterator(value *shape) *shape { return &shape{members: map[string]*shape{"value": value}} }

// followBody follows all in a body. If there is a reason, whole objects in its arguments escape for it.
func (s scope) followBody(body *hclsyntax.Body, reason string) {
	for _, attribute := range attributesOf(body) {
		switch attribute.Name {
		case "ignore_changes": // which names the block's own attributes
			continue
		case "depends_on":
			s.followDependencies(attribute.Expr)
			continue
		case "replace_triggered_by":
			triggers := s
			triggers.static = true
			triggers.follow(attribute.Expr)
			continue
		}
		if value := s.followOnceIn(s, attribute); reason != "" && attribute.Name != "for_each" {
			escape(value, attribute.SrcRange, reason)
		}
	}
	for _, nested := range body.Blocks {
		inner := s
		if forEach := nested.Body.Attributes["for_each"]; nested.Type == "dynamic" && forEach != nil {
			inner = s.with(iteratorName(nested), iterator(s.elements(s.followOnceIn(s, forEach), forEach.SrcRange)))
		}
		inner.followBody(nested.Body, reason)
	}
}

func iteratorName(dynamic *hclsyntax.Block) string {
	if named := dynamic.Body.Attributes["iterator"]; named != nil {
		return cmp.Or(hcl.ExprAsKeyword(named.Expr), blockName(dynamic))
	}
	return blockName(dynamic)
}

// followDependencies takes references in quotes too, as configurations older than Terraform 0.12 have them.
func (s scope) followDependencies(list hclsyntax.Expression) {
	if tuple, ok := list.(*hclsyntax.TupleConsExpr); ok {
		for _, element := range tuple.Exprs {
			if steps := reference(element); len(steps) > 0 {
				s.root(steps)
			}
		}
	}
}

func (s scope) followModuleCall(call block) {
	if len(call.Labels) == 1 && s.callees[call.Labels[0]] != nil {
		s.followBody(call.Body, "")
	} else {
		s.followBody(call.Body, "the whole object goes to a remote module")
	}
}

// checkTypeConstraint keeps an object with its provider if a variable's type names an attribute that it would lose.
func (s scope) checkTypeConstraint(variable block) {
	constraint := variable.Body.Attributes["type"]
	if constraint == nil || len(variable.Labels) != 1 {
		return
	}
	given := s.variable(variable.Labels[0]).all()
	_ = hclsyntax.VisitAll(constraint.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if key, ok := node.(*hclsyntax.ObjectConsKeyExpr); ok {
			for _, r := range cloud.Where(given, func(r *resource) bool { return !r.stays }) {
				if row, isPeers := peer.Find(r.peer.Attributes, keyOf(key)); isPeers {
					if form, _ := r.peer.Result(row); form != "{}."+row.Name {
						r.stay(key.Range(), "this variable's type asks for `%s`, which Holdfast does not have under that name", row.Name)
					}
				}
			}
		}
		return nil
	})
}

// followImport gives an import block its target's new type and provider. Holdfast takes the peers' import IDs.
func (s scope) followImport(b block) {
	for _, name := range []string{"id", "identity"} {
		s.followOnceIn(s, b.Body.Attributes[name])
	}
	to := b.argument("to")
	if to.node == nil {
		return
	}
	mod, steps := s.module, staticSteps(to.node)
	for len(steps) > 2 && stepName(steps[0]) == "module" && mod != nil {
		mod, steps = mod.callees[stepName(steps[1])], steps[2:]
	}
	if mod == nil || len(steps) < 2 {
		return
	}
	r := mod.resources[stepName(steps[0])+"."+stepName(steps[1])]
	if r == nil || r.stays || stepName(steps[0]) != r.peer.Name {
		return
	}
	if r.isImported() || r.peer.Part {
		r.stay(b.DefRange(), "it changes shape, and this import block names it; apply the import, and delete the block")
	}
	at := steps[0].SourceRange()
	s.file.replace(at, strings.Replace(s.file.text(at), r.peer.Name, r.peer.Target(), 1))
	renameProvider(b)
}

// staticSteps are the names in an address, without its instance keys, which may be expressions.
func staticSteps(address hclsyntax.Expression) (steps hcl.Traversal) {
	switch e := address.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps = e.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		steps = append(staticSteps(e.Source), e.Traversal...)
	case *hclsyntax.IndexExpr:
		steps = staticSteps(e.Collection)
	}
	return cloud.Where(steps, func(step hcl.Traverser) bool {
		_, isKey := step.(hcl.TraverseIndex)
		return !isKey
	})
}
