package workdir

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"

	"terraform-provider-holdfast/internal/cloud"
)

// Root is the root module as the CLI loads it: in both syntaxes, and with its override files last.
type Root struct {
	dir    Dir
	parser *hclparse.Parser
	blocks hcl.Blocks
	scope  *hcl.EvalContext
	// variableArguments are the -var and -var-file arguments that the CLI must evaluate with.
	variableArguments []string
}

var rootSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "locals"},
	{Type: "provider", LabelNames: []string{"name"}}, {Type: "variable", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
}}

// Root loads the root module. planArguments and planned are those of a plan that was made, if one was.
func (d Dir) Root(planArguments []string, planned Variables) (*Root, error) {
	names, err := d.loadedFiles()
	if err != nil {
		return nil, err
	}
	root := &Root{dir: d, parser: hclparse.NewParser(), variableArguments: append(d.varFileArguments(), variableArguments(planArguments)...)}
	for _, name := range names {
		body, err := root.parse(name)
		if err != nil {
			return nil, fmt.Errorf("cannot read the configuration: %w", err)
		}
		content, _, _ := body.PartialContent(rootSchema) // the CLI reports a malformed block
		root.blocks = append(root.blocks, content.Blocks...)
	}
	return root, root.buildScope(planned)
}

// loadedFiles follows the CLIs: only OpenTofu reads NAME.tofu, and then in place of NAME.tf.
func (d Dir) loadedFiles() ([]string, error) {
	patterns := []string{"*.tf", "*.tf.json"}
	if d.Name() != "terraform" {
		patterns = append(patterns, "*.tofu", "*.tofu.json")
	}
	names, err := d.names(".", patterns...)
	loaded := cloud.Where(names, func(name string) bool {
		stem, ending := splitEnding(name)
		return !strings.HasPrefix(ending, ".tf") || !slices.Contains(names, stem+strings.Replace(ending, ".tf", ".tofu", 1))
	})
	isOverride := func(name string) bool {
		stem, _ := splitEnding(name)
		return strings.HasSuffix("_"+stem, "_override")
	}
	return append(slices.DeleteFunc(slices.Clone(loaded), isOverride), cloud.Where(loaded, isOverride)...), err
}

func splitEnding(name string) (stem, ending string) {
	stem = strings.TrimSuffix(name, ".json")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	return stem, name[len(stem):]
}

// parse leaves out a syntax error's detail, which can quote a secret.
func (r *Root) parse(name string) (hcl.Body, error) {
	source, err := r.dir.source(name)
	if err != nil {
		return nil, err
	}
	parse := r.parser.ParseHCL
	if filepath.Ext(name) == ".json" {
		parse = r.parser.ParseJSON
	}
	file, problems := parse(source, name)
	if problems.HasErrors() {
		return nil, fmt.Errorf("%s: %s", problems[0].Subject, problems[0].Summary)
	}
	return file.Body, nil
}

// arguments are a body's, without its nested blocks.
func arguments(body hcl.Body) hcl.Attributes {
	attributes, _ := body.JustAttributes() // which complains of the blocks
	return attributes
}

// variableArguments picks -var and -var-file, in either spelling, out of a plan's arguments.
func variableArguments(planArguments []string) (picked []string) {
	for i, argument := range planArguments {
		if flag, _, joined := strings.Cut(strings.TrimLeft(argument, "-"), "="); strings.HasPrefix(argument, "-") && (flag == "var" || flag == "var-file") {
			if !joined && i+1 < len(planArguments) {
				argument += "=" + planArguments[i+1]
			}
			picked = append(picked, argument)
		}
	}
	return picked
}

// providerType is the provider behind a local name: the last part of its source.
func (r *Root) providerType(name string) string {
	var source string
	for _, settings := range r.blocks.OfType("terraform") {
		content, _, _ := settings.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}})
		for _, required := range content.Blocks {
			if entry := arguments(required.Body)[name]; entry != nil {
				members, _ := hcl.ExprMap(entry.Expr) // none if it is a bare version
				for _, member := range members {
					if constant(member.Key) == "source" {
						source = constant(member.Value)
					}
				}
			}
		}
	}
	return cmp.Or(source[strings.LastIndex(source, "/")+1:], name)
}
