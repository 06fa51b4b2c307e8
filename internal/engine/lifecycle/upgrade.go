package lifecycle

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/engine/kind"
)

// UpgradeState implements [resource.ResourceWithUpgradeState]. The framework wants one step from each
// earlier version to the present one, so the kind's upgrades are chained.
func (m *managed[T]) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := range m.kind.Upgrades {
		upgraders[int64(version)] = resource.StateUpgrader{StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			state, err := upgrade(req.RawState.JSON, m.kind.Upgrades[version:], resp.State.Schema.Type().TerraformType(ctx))
			if err != nil {
				resp.Diagnostics.AddError(fmt.Sprintf("Cannot upgrade the state of %s from version %d", m.kind.TypeName(), version),
					kind.Sentence(err.Error())+" The state is unchanged. Remove the resource from it and import it again.")
				return
			}
			resp.State.Raw = state
		}}
	}
	return upgraders
}

func upgrade(stored []byte, steps []kind.Upgrade, stateType tftypes.Type) (tftypes.Value, error) {
	attributes := map[string]json.RawMessage{}
	err := json.Unmarshal(stored, &attributes)
	for _, step := range steps {
		if err == nil {
			err = step(attributes)
		}
	}
	if err == nil {
		stored, err = json.Marshal(attributes)
	}
	if err != nil {
		return tftypes.Value{}, err
	}
	return tftypes.ValueFromJSONWithOpts(stored, stateType, tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true})
}
