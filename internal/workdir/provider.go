package workdir

import (
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform-provider-holdfast/internal/field"
)

// DefaultProvider is the module's provider block of that name without an alias, if there is one.
func (m Module) DefaultProvider(name string) *hclsyntax.Block {
	for _, block := range m.Blocks("provider", name) {
		if block.Body.Attributes["alias"] == nil {
			return block
		}
	}
	return nil
}

// Evaluate works out a provider block of the root module, with its variables and locals. What it cannot
// work out is an error: falling back to the environment could mean another project.
func (d Dir) Evaluate(root Module, block *hclsyntax.Block) (field.Values, error) {
	scope, err := d.scope(root)
	if err != nil {
		return nil, err
	}
	values := field.Values{}
	for name, attribute := range block.Body.Attributes {
		value, problems := attribute.Expr.Value(scope)
		if problems.HasErrors() {
			return nil, fmt.Errorf("cannot work out `%s` in the provider block: %s; give its variables as TF_VAR_..., "+
				"or use the environment's credentials with --no-provider-block", name, problems[0].Summary)
		}
		if values[name] = convertValue(value); name == "max_requests_per_second" && value.Type() == cty.Number && !value.IsNull() {
			values[name] = tftypes.NewValue(tftypes.Number, value.AsBigFloat())
		}
	}
	return values, nil
}

func (d Dir) scope(root Module) (*hcl.EvalContext, error) {
	variables, locals := map[string]cty.Value{}, map[string]cty.Value{}
	set := func(into map[string]cty.Value, name string, attribute *hclsyntax.Attribute, scope *hcl.EvalContext) {
		if attribute != nil {
			if value, problems := attribute.Expr.Value(scope); !problems.HasErrors() {
				into[name] = value
			}
		}
	}
	for _, variable := range root.Blocks("variable") {
		name := variable.Labels[0]
		set(variables, name, variable.Body.Attributes["default"], nil)
		if text, ok := os.LookupEnv("TF_VAR_" + name); ok {
			variables[name] = cty.StringVal(text)
		}
	}
	for _, wanted := range []func(string) bool{
		func(name string) bool { return name == "terraform.tfvars" }, func(name string) bool { return strings.HasSuffix(name, ".auto.tfvars") },
	} {
		files, err := d.read(".", wanted)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			for name, attribute := range file.Body.Attributes {
				set(variables, name, attribute, nil)
			}
		}
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}}
	for known := -1; known < len(locals); { // locals refer to each other in any order
		known = len(locals)
		for _, block := range root.Blocks("locals") {
			for name, attribute := range block.Body.Attributes {
				set(locals, name, attribute, scope)
			}
		}
		scope.Variables["local"] = cty.ObjectVal(locals)
	}
	return scope, nil
}

// convertValue gives every scalar as text, as the provider block's readers take it.
func convertValue(value cty.Value) tftypes.Value {
	if text, err := convert.Convert(value, cty.String); err == nil || !value.CanIterateElements() {
		if err != nil || text.IsNull() {
			return tftypes.NewValue(tftypes.String, nil)
		}
		return field.String(text.AsString())
	}
	if !value.Type().IsObjectType() && !value.Type().IsMapType() {
		var texts []string
		for _, element := range value.AsValueSlice() {
			texts = append(texts, field.AsText(convertValue(element)))
		}
		return field.Set(field.Prose).Encode(texts)
	}
	members, object := field.Values{}, tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
	for name, member := range value.AsValueMap() {
		members[name] = convertValue(member)
		object.AttributeTypes[name] = members[name].Type()
	}
	return members.Join(object)
}
