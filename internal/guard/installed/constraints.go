package installed

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
)

// checkConstraints notices a version constraint that was changed with no `init` since.
// What cannot be parsed is left for the CLI to report.
func (p Provider) checkConstraints() error {
	locked, err := version.NewVersion(p.lock.Version)
	if err != nil {
		return err
	}
	for _, path := range p.configurationFiles() {
		for name, requirement := range requiredProviders(path) {
			source := member(requirement.Expr, "source")
			if source == "" {
				source = "hashicorp/" + name
			}
			wanted, err := version.NewConstraint(member(requirement.Expr, "version"))
			if err == nil && p.Is(source) && !wanted.Check(locked) {
				return fmt.Errorf("%s asks for version %s, and the lock file has %s", path, wanted, locked)
			}
		}
	}
	return nil
}

// configurationFiles are those of each installed module, but for modules in which one file can override another.
func (p Provider) configurationFiles() (files []string) {
	var manifest struct{ Modules []struct{ Dir string } }
	data, _ := os.ReadFile(filepath.Join(p.cli.DataDir, "modules", "modules.json"))
	if json.Unmarshal(data, &manifest) != nil { // the root module calls no other
		manifest.Modules = []struct{ Dir string }{{"."}}
	}
	for _, module := range manifest.Modules {
		if !filepath.IsAbs(module.Dir) {
			module.Dir = filepath.Join(p.cli.Dir, module.Dir)
		}
		own, _ := filepath.Glob(filepath.Join(module.Dir, "[^.]*.tf"))
		inTofu, _ := filepath.Glob(filepath.Join(module.Dir, "*.tofu"))
		if len(inTofu) == 0 && !slices.ContainsFunc(own, func(path string) bool { return strings.HasSuffix(path, "override.tf") }) {
			files = append(files, own...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func requiredProviders(path string) hcl.Attributes {
	text, _ := os.ReadFile(path)
	if !strings.Contains(string(text), "required_providers") { // most files need no parsing
		return nil
	}
	file, _ := hclparse.NewParser().ParseHCL(text, path)
	for _, settings := range nested(file.Body, "terraform") {
		for _, block := range nested(settings.Body, "required_providers") {
			requirements, _ := block.Body.JustAttributes()
			return requirements // a module may have only one such block
		}
	}
	return nil
}

func nested(body hcl.Body, name string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: name}}})
	return content.Blocks
}

// member is a text in an object whose other members, such as configuration_aliases, cannot be evaluated.
func member(object hcl.Expression, name string) string {
	pairs, _ := hcl.ExprMap(object)
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		if value, problems := pair.Value.Value(nil); key.RawEquals(cty.StringVal(name)) && !problems.HasErrors() && value.Type() == cty.String && !value.IsNull() {
			return value.AsString()
		}
	}
	return ""
}
