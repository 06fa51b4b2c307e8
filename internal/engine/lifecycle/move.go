package lifecycle

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

// MoveState implements [resource.ResourceWithMoveState].
func (m *managed[T]) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: m.move}}
}

// move matches on the type's name alone, which is all that OpenTofu sends.
func (m *managed[T]) move(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
	action := "move " + req.SourceTypeName + " to " + m.kind.TypeName()
	var source struct {
		kind.OpenStackMeta
		Tags     []string        `json:"tags"`
		Timeouts json.RawMessage `json:"timeouts"`
	}
	if req.SourceRawState == nil {
		return
	}
	_ = json.Unmarshal(req.SourceRawState.JSON, &source) // the kind's own mapping reports a bad state
	for _, move := range m.kind.Moves {
		if move.From != req.SourceTypeName {
			continue
		}
		object, err := move.Map(req.SourceRawState.JSON)
		if err == nil && (object.Base().ID == "" || object.Base().Region == "") {
			err = kind.Unmovable("its state lacks the ID or the region", source.ID)
		}
		if kind.Report(&resp.Diagnostics, action, err) {
			return
		}
		stateType, _ := resp.TargetState.Schema.Type().TerraformType(ctx).(tftypes.Object)
		limits, _ := tftypes.ValueFromJSONWithOpts(source.Timeouts, stateType.AttributeTypes[timeoutsName], tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}) // null if it has none
		state := m.refreshed(field.Values{kind.Tags: kind.TagSet.Encode(source.Tags), timeoutsName: limits}, object)
		for _, reference := range m.kind.References {
			if !cloud.IsUUID(state.Text(reference.Resolved)) {
				delete(state, reference.Resolved)
			}
		}
		r := record{Region: object.Base().Region, Key: object.Key(), Tags: source.Tags, Adopted: true, Unread: true}
		if m.kind.KnownAliases != nil {
			r.Aliases = m.kind.KnownAliases(object)
		}
		r.save(ctx, resp.TargetPrivate, &resp.Diagnostics)
		resp.TargetState.Raw = state.Join(stateType)
		setIdentity(ctx, resp.TargetIdentity, object)
		return
	}
	from := strings.Join(cloud.Each(m.kind.Moves, func(move kind.Move[T]) string { return move.From }), ", ")
	kind.Report(&resp.Diagnostics, action, kind.Unmovable("it moves only from "+from, strings.TrimPrefix(source.Region+"/"+source.ID, "/")))
}
