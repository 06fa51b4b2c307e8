package workdir

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Variables are the values that a plan was made with. They win over all other sources.
type Variables = map[string]*tfjson.PlanVariable

// assign sets what can be worked out. The rest is an error only if the provider block needs it.
func assign(into map[string]cty.Value, name string, expression hcl.Expression, scope *hcl.EvalContext) {
	if value, problems := expression.Value(scope); !problems.HasErrors() {
		into[name] = value
	}
}

// scope has the root module's variables and locals.
func (d Dir) scope(root Module, planned Variables) (*hcl.EvalContext, error) {
	variables, err := d.variables(root, planned)
	if err != nil {
		return nil, err
	}
	locals := map[string]cty.Value{}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(variables)}}
	for known := -1; known < len(locals); { // locals refer to each other in any order
		known = len(locals)
		for _, block := range root.Blocks("locals") {
			for name, attribute := range block.Body.Attributes {
				assign(locals, name, attribute.Expr, scope)
			}
		}
		scope.Variables["local"] = cty.ObjectVal(locals)
	}
	return scope, nil
}

// variables reads the sources in the CLI's order, the weakest first.
func (d Dir) variables(root Module, planned Variables) (map[string]cty.Value, error) {
	variables := map[string]cty.Value{}
	for _, variable := range root.Blocks("variable") {
		name := variable.Labels[0]
		if fallback := variable.Body.Attributes["default"]; fallback != nil {
			assign(variables, name, fallback.Expr, nil)
		}
		if text, ok := os.LookupEnv("TF_VAR_" + name); ok {
			variables[name] = cty.StringVal(text)
		}
	}
	usual, err := d.names(".", "terraform.tfvars", "terraform.tfvars.json")
	if err != nil {
		return nil, err
	}
	automatic, err := d.names(".", "*.auto.tfvars", "*.auto.tfvars.json")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(usual, automatic, d.VarFiles) {
		attributes, err := d.readVariables(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read the variables: %w", err)
		}
		for _, attribute := range attributes {
			assign(variables, attribute.Name, attribute.Expr, nil)
		}
	}
	for name, variable := range planned {
		var value ctyjson.SimpleJSONValue
		if data, err := json.Marshal(variable.Value); err == nil && value.UnmarshalJSON(data) == nil {
			variables[name] = value.Value
		}
	}
	return variables, nil
}

func (d Dir) readVariables(name string) (hcl.Attributes, error) {
	source, err := d.source(name)
	if err != nil {
		return nil, err
	}
	var file *hcl.File
	var problems hcl.Diagnostics
	if filepath.Ext(name) == ".json" {
		file, problems = hcljson.Parse(source, name)
	} else {
		file, problems = hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	}
	attributes, more := file.Body.JustAttributes()
	if problems = problems.Extend(more); problems.HasErrors() {
		// Without the detail, which can quote a secret.
		return nil, fmt.Errorf("%s: %s", problems[0].Subject, problems[0].Summary)
	}
	return attributes, nil
}
