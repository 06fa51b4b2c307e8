package migrate

import (
	"strings"

	"terraform-provider-holdfast/internal/cli/hclgen"
)

// requirements is the module's required_providers block, if it has one.
func (mod *module) requirements() (block, bool) {
	for _, settings := range mod.declared["terraform"] {
		if required := nestedBlocks(settings.Body, "required_providers"); len(required) > 0 && !settings.file.isOverride() {
			return block{required[0], mod, settings.file}, true
		}
	}
	return block{}, false
}

// isUntouched reports whether the module knows nothing of Holdfast yet.
func (mod *module) isUntouched() bool {
	required, exists := mod.requirements()
	return !exists || required.Body.Attributes[holdfast] == nil
}

// require names Holdfast among the providers of a module that now uses it.
func (mod *module) require() {
	if len(mod.provided) == 0 || !mod.isUntouched() {
		return
	}
	entry := hclgen.Source
	if len(mod.aliases) > 0 {
		entry = strings.Replace(entry, " }", ", configuration_aliases = "+hclgen.List(mod.aliases)+" }", 1)
	}
	if required, exists := mod.requirements(); exists {
		required.file.appendTo(required.Block, "  "+holdfast+" = "+entry)
	} else {
		hclgen.Set(mod.addition(ProviderFile).Block("terraform").AppendNewBlock("required_providers", nil).Body(), holdfast, entry)
	}
}
