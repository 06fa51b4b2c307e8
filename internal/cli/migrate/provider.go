package migrate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/peer"
)

const holdfast = "holdfast"

// configuration names one configuration of a provider in a module.
type configuration struct {
	// provider is the peer, and name what the module calls it.
	provider, name, alias string
}

func (c configuration) at(node hclsyntax.Expression) configuration {
	if node != nil {
		if steps := reference(node); len(steps) > 0 {
			c.name, c.alias = steps.RootName(), ""
			if len(steps) > 1 {
				c.alias = stepName(steps[1])
			}
		}
	}
	return c
}

func (c configuration) ours() string { return strings.TrimSuffix(holdfast+"."+c.alias, ".") }

// renameProvider points a block's provider argument to Holdfast's configuration of the same alias.
func renameProvider(b block) {
	if provider := b.argument("provider"); provider.node != nil {
		if steps := reference(provider.node); len(steps) > 0 {
			b.file.replace(steps[0].SourceRange(), holdfast)
		}
	}
}

// provide gives Holdfast a configuration wherever one of a peer serves what migrates. The peer stays: the CLI needs
// it until the move is applied, and other resources may need it for good.
func (mod *module) provide() {
	for _, provider := range peer.Providers {
		for _, r := range mod.migrating() {
			if peer.Provider(r.peer.Name) == provider && !r.isRewritten() {
				used := configuration{provider: provider, name: provider}
				for _, b := range r.definition {
					used = used.at(b.argument("provider").node)
				}
				if obstacle := mod.configure(used); obstacle != "" {
					r.stay(r.definition[0].DefRange(), "%s", obstacle)
				}
			}
		}
	}
	if mod.modules[0].isUntouched() {
		mod.provideForRewritten()
	}
}

// provideForRewritten serves a module that another root module's migration has rewritten.
func (mod *module) provideForRewritten() {
	for _, b := range mod.blocks("resource", "data") {
		if len(b.Labels) == 2 && strings.HasPrefix(b.Labels[0], holdfast+"_") {
			used := configuration{}.at(b.argument("provider").node)
			if used.provider = mod.peerOfRoot(); used.provider == "" {
				return
			}
			used.name = used.provider
			if obstacle := mod.configure(used); obstacle != "" {
				mod.note("Write a block for the provider %s by hand: %s.", used.ours(), obstacle)
			}
		}
	}
}

// peerOfRoot is the peer that the state's resources move from, or else the first that the root module names.
func (mod *module) peerOfRoot() string {
	if i := slices.IndexFunc(mod.ordered, (*resource).isRewritten); i >= 0 {
		return peer.Provider(mod.ordered[i].peer.Name)
	}
	for _, provider := range peer.Providers {
		if mod.modules[0].declared["provider."+provider] != nil {
			return provider
		}
	}
	return ""
}

// configure makes Holdfast's counterpart of a configuration available in the module, or says what is in the way.
func (mod *module) configure(c configuration) (obstacle string) {
	obstacle, done := mod.provided[c.alias]
	if done {
		return obstacle
	}
	blocks := mod.providerBlocks(c.name, c.alias)
	switch {
	case len(mod.providerBlocks(holdfast, c.alias)) > 0:
	case slices.ContainsFunc(Paths(mod.json), func(name string) bool { return configuresInJSON(mod.json[name], c.name) }):
		obstacle = "its provider is configured in JSON, which is not read"
	case len(blocks) > 0 || mod.isRoot():
		obstacle = mod.translateProvider(c, blocks)
	default:
		for _, call := range mod.calls {
			obstacle = cmp.Or(obstacle, passOn(call, c))
		}
		if c.alias != "" {
			mod.aliases = append(mod.aliases, c.ours())
		}
	}
	mod.provided[c.alias] = obstacle
	return obstacle
}

func configuresInJSON(source []byte, name string) bool {
	var file struct{ Provider json.RawMessage }
	return json.Unmarshal(source, &file) == nil && bytes.Contains(file.Provider, []byte(`"`+name+`"`))
}

func (mod *module) providerBlocks(name, alias string) []block {
	return cloud.Where(mod.declared["provider."+name], func(b block) bool { return keyOf(b.argument("alias").node) == alias })
}

// passOn hands a called module Holdfast's counterpart of what it gets of the peer.
func passOn(call block, c configuration) (obstacle string) {
	handed, ok := call.argument("providers").node.(*hclsyntax.ObjectConsExpr)
	if ok {
		for _, item := range handed.Items {
			if key := c.at(item.KeyExpr); key.name == holdfast && key.alias == c.alias {
				return ""
			}
		}
		for _, item := range handed.Items {
			if c.at(item.KeyExpr) == c {
				given := c.at(item.ValueExpr)
				entry := c.ours() + " = " + strings.Replace(call.file.text(item.ValueExpr.Range()), given.name, holdfast, 1)
				if handed.OpenRange.Start.Line == item.KeyExpr.Range().Start.Line {
					call.file.insert(item.KeyExpr.Range().Start, entry+", ")
				} else {
					call.file.insert(item.KeyExpr.Range().Start, entry+"\n"+strings.Repeat(" ", item.KeyExpr.Range().Start.Column-1))
				}
				return call.module.configure(given)
			}
		}
	}
	return call.module.configure(configuration{provider: c.provider, name: c.name})
}
