package workdir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// DefaultProvider is the module's provider block of that name without an alias, if there is one.
func (m Module) DefaultProvider(name string) *hclsyntax.Block {
	return cmp.Or(m.defaultProviders(name)...)
}

func (m Module) defaultProviders(name string) []*hclsyntax.Block {
	return cloud.Where(m.Blocks("provider", name), func(block *hclsyntax.Block) bool { return block.Body.Attributes["alias"] == nil })
}

const wayOut = "use the environment's credentials with --no-provider-block"

// CheckProviders refuses the named providers' blocks where DefaultProvider would miss a part of them: in
// JSON, or in an override file. Signing in without that part could mean another project.
func (d Dir) CheckProviders(root Module, providers ...string) error {
	names, err := d.names(".", "*.tf.json", "*.tofu.json")
	for _, provider := range providers {
		if blocks := root.defaultProviders(provider); len(blocks) > 1 {
			return fmt.Errorf("cannot merge the %s provider's blocks in %s and %s; join them, or %s",
				provider, blocks[0].Range().Filename, blocks[1].Range().Filename, wayOut)
		}
		for _, name := range names {
			var file struct{ Provider json.RawMessage }
			if source, _ := d.source(name); json.Unmarshal(source, &file) == nil && bytes.Contains(file.Provider, []byte(`"`+provider+`"`)) {
				return fmt.Errorf("cannot read the %s provider's block in %s, which is JSON; %s", provider, name, wayOut)
			}
		}
	}
	return err
}

// Evaluate works out a provider block of the root module, with its variables and locals. What it cannot
// work out is an error: falling back to the environment could mean another project.
func (d Dir) Evaluate(root Module, block *hclsyntax.Block, planned Variables) (field.Values, error) {
	scope, err := d.scope(root, planned)
	if err != nil {
		return nil, err
	}
	values := field.Values{}
	for name, attribute := range block.Body.Attributes {
		value, problems := attribute.Expr.Value(scope)
		if problems.HasErrors() {
			return nil, fmt.Errorf("cannot work out `%s` in the provider block: %s; give its variables with --var-file or as TF_VAR_..., or %s",
				name, problems[0].Summary, wayOut)
		}
		values[name] = convertValue(value)
	}
	return values, nil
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
