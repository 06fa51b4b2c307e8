package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
)

// stepName is the attribute or the key that a step takes, or "".
func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString()
		}
	}
	return ""
}

// root is the shape of what a reference starts with, and the steps after that. It gives a resource its new address.
func (s scope) root(steps hcl.Traversal) (*shape, hcl.Traversal) {
	if local, bound := s.names[steps.RootName()]; bound || len(steps) < 2 {
		return local, steps[1:]
	}
	switch name := stepName(steps[1]); steps.RootName() {
	case "var":
		return s.variable(name), steps[2:]
	case "local":
		return join(cloud.Each(s.locals[name], s.followOnce)...), steps[2:]
	case "module":
		return s.outputs(name, steps[2:]), steps[2:]
	}
	r, length := s.resourceAt(steps)
	if r == nil {
		return nil, nil
	}
	if !r.stays {
		s.file.replace(steps[:length].SourceRange(), r.address())
	}
	if r.isRewritten() && steps.RootName() != r.peer.Name && r.isUntouched() {
		return nil, nil // in a file that is linked into several modules, and has been rewritten with the block
	}
	return r.shape(), steps[length:]
}

// resourceAt is the peer's resource that a reference starts with, if any, and the number of steps in its address.
func (mod *module) resourceAt(steps hcl.Traversal) (*resource, int) {
	length := 2
	if len(steps) > 0 && stepName(steps[0]) == "data" {
		length = 3
	}
	return mod.resources[strings.Join(cloud.Each(steps[:min(length, len(steps))], stepName), ".")], length
}

func (r *resource) shape() *shape {
	instance := &shape{resources: []*resource{r}}
	if r.isRewritten() && r.instances[0].Key != "" || repeats(r.definition) {
		return collectionOf(instance)
	}
	return instance
}

func repeats(definition []block) bool {
	return slices.ContainsFunc(definition, func(b block) bool { return b.Body.Attributes["count"] != nil || b.Body.Attributes["for_each"] != nil })
}

// followOnce follows an argument that others can refer to: a local, an output's value or a module's input.
func (mod *module) followOnce(attribute *hclsyntax.Attribute) *shape {
	return mod.followOnceIn(scope{module: mod, file: mod.file(attribute.SrcRange.Filename)}, attribute)
}

func (mod *module) followOnceIn(s scope, attribute *hclsyntax.Attribute) *shape {
	if _, begun := mod.followed[attribute]; !begun && attribute != nil {
		mod.followed[attribute] = nil
		mod.followed[attribute] = s.follow(attribute.Expr)
	}
	return mod.followed[attribute]
}

// variable is the shape of all that the module's callers give it.
func (mod *module) variable(name string) *shape {
	var given []*shape
	for _, call := range mod.calls {
		if argument := call.Body.Attributes[name]; argument != nil {
			given = append(given, call.module.followOnceIn(call.scope(), argument))
		}
	}
	return join(given...)
}

// outputs is the shape of a call of a local module. It follows only the output that the steps take, if they take
// one: another may depend on the expression that is asking.
func (mod *module) outputs(call string, steps hcl.Traversal) *shape {
	callee := mod.callees[call]
	if callee == nil {
		return nil
	}
	repeated := repeats(mod.declared["module."+call])
	if repeated && len(steps) > 0 {
		steps = steps[1:]
	}
	outputs := &shape{members: map[string]*shape{}}
	for _, output := range callee.blocks("output") {
		if value := output.Body.Attributes["value"]; value != nil && len(output.Labels) == 1 && (len(steps) == 0 || stepName(steps[0]) == output.Labels[0]) {
			outputs.members[output.Labels[0]] = join(outputs.members[output.Labels[0]], callee.followOnce(value))
		}
	}
	if repeated {
		return collectionOf(outputs)
	}
	return outputs
}

// traverse takes the steps from a value whose source is at the given range.
func (s scope) traverse(value *shape, at hcl.Range, steps hcl.Traversal) *shape {
	for _, step := range steps {
		if name := stepName(step); name == "" {
			value = value.anyElement()
		} else {
			s.rename(value, name, at, step.SourceRange())
			value = value.member(name)
		}
		at = hcl.RangeOver(at, step.SourceRange())
	}
	return value
}

// rename rewrites a step that takes an attribute, if the object is one that migrates. All that the object can be
// must agree on the new text.
func (s scope) rename(object *shape, name string, at, step hcl.Range) {
	unchanged := "{}." + name
	var forms []string
	for _, r := range object.own() {
		row, isPeers := peer.Find(r.peer.Attributes, name)
		_, isMerged := object.members[name]
		keeps := r.stays || isMerged && !isPeers || r.isRewritten() && (!isPeers || !s.isUntouched())
		if keeps || isMerged {
			forms = append(forms, unchanged)
		}
		if keeps {
			continue
		}
		form, exists := r.peer.Result(row)
		if strings.Contains(form, peer.Configured) {
			configured := s.configured(r, name)
			form, exists = strings.ReplaceAll(form, peer.Configured, configured), configured != "" && !strings.Contains(configured, "{}")
		}
		if !exists || !isPeers || s.static && !isSuffix(form) {
			r.stay(step, "Holdfast has no counterpart of `%s`, which is read here", name)
			return
		}
		forms = append(forms, form)
	}
	switch forms = slices.Compact(forms); {
	case len(forms) > 1:
		for _, r := range object.own() {
			r.stay(step, "`%s` is read here of other objects too, which would need another name for it", name)
		}
	case len(forms) == 0 || forms[0] == unchanged:
	case isSuffix(forms[0]):
		s.file.replace(step, strings.TrimPrefix(forms[0], "{}"))
	default:
		s.file.replace(hcl.RangeOver(at, step), strings.ReplaceAll(forms[0], "{}", s.file.text(at)))
	}
}

// configured is the rewritten expression of a resource's argument, or "" if it would not mean the same in this scope.
func (s scope) configured(r *resource, name string) string {
	if r.module != s.module || len(r.definition) != 1 || r.definition[0].Body.Attributes[name] == nil {
		return ""
	}
	r.followOnce(r.definition[0].Body.Attributes[name])
	return r.definition[0].argument(name).inline()
}

// isSuffix reports whether a result only adds steps to its object.
func isSuffix(form string) bool { return strings.LastIndex(form, "{}") == 0 }

// reference is an expression that can only be a reference, in quotes or not.
func reference(node hclsyntax.Expression) hcl.Traversal {
	if quoted, ok := node.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
		at := quoted.Parts[0].Range()
		steps, _ := hclsyntax.ParseTraversalAbs([]byte(keyOf(quoted)), at.Filename, at.Start)
		return steps
	}
	if steps, problems := hcl.AbsTraversalForExpr(node); !problems.HasErrors() || len(node.Variables()) == 0 {
		return steps
	}
	return node.Variables()[0]
}
