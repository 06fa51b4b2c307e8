package installed

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	// The CLI's configuration is in the first version of HCL, which allows quoted keys.
	hcl1 "github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
)

// developmentOverrides are the `dev_overrides` of the CLI's configuration.
func developmentOverrides(tofu bool) (overrides []Provider, _ error) {
	for _, path := range configurationFiles(tofu) {
		text, err := os.ReadFile(path)
		if err != nil {
			continue // as the CLI does
		}
		file, err := hcl1.ParseBytes(text)
		if err != nil { // which is not passed on: it can quote a token
			return nil, fmt.Errorf("the CLI's configuration in %s cannot be parsed", path)
		}
		for _, installation := range blocks(file.Node, "provider_installation") {
			for _, block := range blocks(installation, "dev_overrides") {
				var folders map[string]string
				if err := hcl1.DecodeObject(&folders, block); err != nil {
					return nil, fmt.Errorf("dev_overrides in %s: %w", path, err)
				}
				for source, folder := range folders {
					overrides = append(overrides, Provider{Source: source, folder: folder})
				}
			}
		}
	}
	return overrides, nil
}

// blocks are the bodies of the blocks of that name.
func blocks(body ast.Node, name string) (bodies []ast.Node) {
	if list, ok := body.(*ast.ObjectList); ok {
		for _, item := range list.Filter(name).Items {
			if block, ok := item.Val.(*ast.ObjectType); ok {
				bodies = append(bodies, block.List)
			}
		}
	}
	return bodies
}

func configurationFiles(tofu bool) []string {
	if named := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); named != "" {
		return []string{named}
	}
	home, _ := os.UserHomeDir() // without one, no file is found
	file, folder := filepath.Join(home, ".terraformrc"), filepath.Join(home, ".terraform.d")
	if tofu {
		xdg := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "opentofu")
		file = firstExisting(filepath.Join(home, ".tofurc"), file, filepath.Join(xdg, "tofurc"))
		folder = firstExisting(folder, xdg)
	}
	native, _ := filepath.Glob(filepath.Join(folder, "*.tfrc"))
	inJSON, _ := filepath.Glob(filepath.Join(folder, "*.tfrc.json"))
	return append(append([]string{file}, native...), inJSON...)
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return paths[0]
}
