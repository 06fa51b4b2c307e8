// Package lifecycle is the one generic resource. It alone acts on the presence package's verdict, and it
// holds the only call that takes an object out of the state.
package lifecycle

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

const (
	timeoutsName   = "timeouts"
	defaultTimeout = 30 * time.Minute
)

// base is what a managed resource and a pinned lookup share.
type base[T cloud.Object] struct {
	kind *kind.Kind[T]
	env  *kind.Env
}

// Configure implements [resource.ResourceWithConfigure].
func (b *base[T]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.env, _ = req.ProviderData.(*kind.Env)
}

// managed is the resource for objects of type T.
type managed[T cloud.Object] struct {
	base[T]
	fields field.Table[T]
	mover  kind.Mover
}

// Resource is a kind's resource. The mover takes other providers' states to it.
func Resource[T cloud.Object](k *kind.Kind[T], mover kind.Mover) func() resource.Resource {
	fields := k.Managed()
	return func() resource.Resource { return &managed[T]{base[T]{kind: k}, fields, mover} }
}

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
	resource.ResourceWithMoveState
	resource.ResourceWithUpgradeState
} = (*managed[cloud.Network])(nil)

// Metadata implements [resource.Resource].
func (m *managed[T]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = m.kind.TypeName()
	resp.ResourceBehavior.MutableIdentity = true // a placeholder becomes the real ID
}

// Schema implements [resource.Resource].
func (m *managed[T]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := field.Schema(m.fields.Attributes(), field.Managed)
	const write = "A duration such as `45m`; by default 30 minutes. If set, it is also how long to wait for an object that is missing or in the way."
	limits, _ := timeouts.Attributes(ctx, timeouts.Opts{
		Create: true, Read: true, Update: true, Delete: true,
		CreateDescription: write, UpdateDescription: write, DeleteDescription: write,
		ReadDescription: "A duration such as `1m`. The provider's `outage_timeout` bounds each request anyway.",
	}).(schema.SingleNestedAttribute)
	limits.MarkdownDescription = "Limits on how long each operation may take."
	attributes[timeoutsName] = limits
	resp.Schema = schema.Schema{MarkdownDescription: m.kind.Doc, Version: int64(len(m.kind.Upgrades)), Attributes: attributes}
}

// ValidateConfig implements [resource.ResourceWithValidateConfig].
func (m *managed[T]) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	m.validate(field.Split(req.Config.Raw), &resp.Diagnostics)
}

func (m *managed[T]) validate(config field.Values, diagnostics *diag.Diagnostics) {
	for _, f := range m.fields {
		if err := f.Type.Check(config[f.Name]); err != nil {
			kind.Report(diagnostics, "", kind.Invalid(f.Name, "%s", kind.Sentence(err.Error())))
		}
	}
	if m.kind.Validate != nil && !diagnostics.HasError() && allKnown(config, m.kind.Validates) {
		kind.Report(diagnostics, "", m.kind.Validate(m.fields.Decode(config)))
	}
}

func allKnown(values field.Values, names []string) bool {
	for _, name := range names {
		if !field.Known(values[name]) {
			return false
		}
	}
	return true
}
