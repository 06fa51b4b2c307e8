package inprocess

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/testing/testbed"
)

// Show makes a plan, and gives its creates and its prior state as `show -json` does.
func (w *Workspace) Show() *tfjson.Plan {
	w.Cloud.t.Helper()
	w.Plan("-out=shown").Exits(0, 2)
	p, prior := w.saved["shown"], &tfjson.StateModule{}
	shown := &tfjson.Plan{
		PriorState: &tfjson.State{Values: &tfjson.StateValues{RootModule: prior}},
		Config: &tfjson.Config{
			RootModule: &tfjson.ConfigModule{}, ProviderConfigs: map[string]*tfjson.ProviderConfig{"holdfast": {Name: "holdfast"}},
		},
	}
	nameOf := func(address string) string { return strings.TrimPrefix(blockOf(address), typeOf(address)+".") }
	for _, address := range p.prior.addresses() {
		prior.Resources = append(prior.Resources, &tfjson.StateResource{
			Address: address, Mode: tfjson.ManagedResourceMode, Type: typeOf(address), Name: nameOf(address), AttributeValues: p.prior[address].attributes(),
		})
	}
	for _, address := range slices.Sorted(maps.Keys(p.changes)) {
		if planned := p.changes[address]; planned.action == create {
			change := &tfjson.Change{Actions: tfjson.Actions{tfjson.ActionCreate}}
			testbed.Must(w.Cloud.t, json.Unmarshal(toJSON(cty.UnknownAsNull(planned.planned.value)), &change.After))
			config := &tfjson.ConfigResource{Address: blockOf(address), ProviderConfigKey: "holdfast", Expressions: map[string]*tfjson.Expression{}}
			unknown := map[string]bool{}
			for name, value := range planned.planned.value.AsValueMap() {
				if unknown[name] = !value.IsWhollyKnown(); p.config.blocks[config.Address].arguments[name] != nil {
					config.Expressions[name] = &tfjson.Expression{}
				}
			}
			change.AfterUnknown = unknown
			shown.Config.RootModule.Resources = append(shown.Config.RootModule.Resources, config)
			shown.ResourceChanges = append(shown.ResourceChanges, &tfjson.ResourceChange{Address: address, Type: typeOf(address), Name: nameOf(address), Change: change})
		}
	}
	return shown
}
