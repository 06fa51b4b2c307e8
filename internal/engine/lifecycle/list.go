package lifecycle

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
)

// List is a kind's list resource, for `terraform query`.
func List[T cloud.Object](k *kind.Kind[T]) func() list.ListResource {
	return func() list.ListResource { return &managed[T]{base: base[T]{kind: k}, fields: k.Managed()} }
}

// ListResourceConfigSchema implements [list.ListResource].
func (m *managed[T]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = listschema.Schema{
		MarkdownDescription: "Lists the project's own " + cloud.KindOf[T]().Plural().Noun() + " in one region, without those that the cloud manages.",
		Attributes: map[string]listschema.Attribute{
			kind.Region: listschema.StringAttribute{Optional: true, MarkdownDescription: filter.RegionSchema.MarkdownDescription},
			filter.Name: filter.Schema(filter.Attributes(m.kind), false),
		},
	}
}

// List implements [list.ListResource].
func (m *managed[T]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	objects, err := m.list(ctx, field.Split(req.Config.Raw))
	var diagnostics diag.Diagnostics
	if kind.Report(&diagnostics, "list "+cloud.KindOf[T]().Plural().Noun(), err) {
		stream.Results = list.ListResultsStreamDiagnostics(diagnostics)
		return
	}
	if req.Limit > 0 {
		objects = objects[:min(int64(len(objects)), req.Limit)]
	}
	stream.Results = slices.Values(cloud.Each(objects, func(object T) list.ListResult {
		result := req.NewListResult(ctx)
		result.DisplayName = cloud.Label(object)
		setIdentity(ctx, result.Identity, object)
		if req.IncludeResource {
			result.Resource.Raw = m.refreshed(nil, object).Join(result.Resource.Raw.Type())
		}
		return result
	}))
}

func (m *managed[T]) list(ctx context.Context, config field.Values) ([]T, error) {
	if err := filter.Validate(filter.Attributes(m.kind), config[filter.Name]); err != nil {
		return nil, err
	}
	region, err := m.env.Session.RegionOr(ctx, config.Text(kind.Region))
	if err != nil {
		return nil, err
	}
	objects, err := filter.Own(ctx, m.kind, region, field.Split(config[filter.Name]))
	return cloud.Where(objects, func(object T) bool { return m.kind.CloudOwned == nil || !m.kind.CloudOwned(object) }), err
}
