// Package datasource holds the data sources. A data source has no memory, so in an outage it must fail: an
// empty or partial answer would destroy what depends on it.
package datasource

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
)

// source is any data source: a schema, and a function from arguments to results.
type source struct {
	name, doc  string
	attributes func() map[string]resourceschema.Attribute
	// filters are what its filter can say, if it has one.
	filters func() []field.Attribute
	read    func(ctx context.Context, env *kind.Env, config field.Values) (field.Values, error)

	env *kind.Env
}

func (s source) constructor() func() datasource.DataSource {
	return func() datasource.DataSource {
		fresh := s
		return &fresh
	}
}

// Metadata implements [datasource.DataSource].
func (s *source) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = s.name
}

// Schema implements [datasource.DataSource].
func (s *source) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := s.attributes()
	if s.filters != nil {
		attributes[filter.Name] = filter.Schema(s.filters(), true)
	}
	resp.Schema = schema.Schema{MarkdownDescription: s.doc, Attributes: field.Convert[schema.Attribute](attributes)}
}

// Configure implements [datasource.DataSourceWithConfigure].
func (s *source) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	s.env, _ = req.ProviderData.(*kind.Env)
}

// ValidateConfig implements [datasource.DataSourceWithValidateConfig].
func (s *source) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	if s.filters != nil {
		kind.Report(&resp.Diagnostics, "", filter.Validate(s.filters(), field.Split(req.Config.Raw)[filter.Name]))
	}
}

// Read implements [datasource.DataSource].
func (s *source) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	config := field.Split(req.Config.Raw)
	results, err := s.read(ctx, s.env, config)
	if kind.Report(&resp.Diagnostics, "read "+s.name, err) {
		return
	}
	for name, value := range config {
		if !value.IsNull() {
			results[name] = value
		}
	}
	resp.State.Raw = results.Join(req.Config.Raw.Type())
}
