package inprocess

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/provider"
)

// direct calls the provider's resources and data sources itself. The framework's server, which it leaves out,
// takes nine tenths of the time of a plan, and changes nothing in one that the provider has made in full.
type direct struct {
	tfprotov6.ProviderServer
	provider *provider.Provider
	data     any
}

// privateKey is the one key in the provider's private state.
const privateKey = "holdfast"

var resourcesByType = sync.OnceValue(func() map[string]func() resource.Resource {
	all := map[string]func() resource.Resource{}
	for _, construct := range new(provider.Provider).Resources(context.Background()) {
		var named resource.MetadataResponse
		construct().Metadata(context.Background(), resource.MetadataRequest{}, &named)
		all[named.TypeName] = construct
	}
	return all
})

var dataSourcesByType = sync.OnceValue(func() map[string]func() datasource.DataSource {
	all := map[string]func() datasource.DataSource{}
	for _, construct := range new(provider.Provider).DataSources(context.Background()) {
		var named datasource.MetadataResponse
		construct().Metadata(context.Background(), datasource.MetadataRequest{}, &named)
		all[named.TypeName] = construct
	}
	return all
})

func (d *direct) resource(ctx context.Context, name string) (resource.ResourceWithModifyPlan, *schema) {
	r := resourcesByType()[name]().(resource.ResourceWithModifyPlan)
	r.(resource.ResourceWithConfigure).Configure(ctx, resource.ConfigureRequest{ProviderData: d.data}, &resource.ConfigureResponse{})
	s, _ := schemaOf("resource", name) // the caller has found it
	return r, s
}

func (s *schema) decode(packed *tfprotov6.DynamicValue) tftypes.Value {
	value, _ := packed.Unmarshal(s.wireType) // it was packed by the same schema
	return value
}

func (s *schema) encode(value tftypes.Value) (*tfprotov6.DynamicValue, error) {
	packed, err := tfprotov6.NewDynamicValue(s.wireType, value)
	return &packed, err
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// openPrivate fills a field whose type the framework does not export.
func openPrivate[T any](ctx context.Context, field **T, stored []byte) *T {
	*field = new(T)
	var keys map[string][]byte
	_ = json.Unmarshal(stored, &keys) // it may be empty
	any(*field).(privateState).SetKey(ctx, privateKey, keys[privateKey])
	return *field
}

// savePrivate uses the framework's format, so that a state can go from one server to the other.
func savePrivate(ctx context.Context, private privateState) []byte {
	value, _ := private.GetKey(ctx, privateKey)
	if value == nil {
		return nil
	}
	stored, _ := json.Marshal(map[string][]byte{privateKey: value}) // plain data
	return stored
}

func onWire(diagnostics diag.Diagnostics) (sent []*tfprotov6.Diagnostic) {
	for _, d := range diagnostics {
		severity := tfprotov6.DiagnosticSeverityWarning
		if d.Severity() == diag.SeverityError {
			severity = tfprotov6.DiagnosticSeverityError
		}
		sent = append(sent, &tfprotov6.Diagnostic{Severity: severity, Summary: d.Summary(), Detail: d.Detail()})
	}
	return sent
}

func (d *direct) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	s, err := schemaOf("provider", providerAddress)
	var resp framework.ConfigureResponse
	d.provider.Configure(ctx, framework.ConfigureRequest{Config: tfsdk.Config{Raw: s.decode(req.Config)}}, &resp)
	d.data = resp.ResourceData
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: onWire(resp.Diagnostics)}, err
}

func (d *direct) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	source := dataSourcesByType()[req.TypeName]().(datasource.DataSourceWithConfigure)
	source.Configure(ctx, datasource.ConfigureRequest{ProviderData: d.data}, &datasource.ConfigureResponse{})
	s, _ := schemaOf("data", req.TypeName) // the caller has found it
	resp := datasource.ReadResponse{State: tfsdk.State{Raw: s.decode(req.Config)}}
	source.Read(ctx, datasource.ReadRequest{Config: tfsdk.Config{Raw: resp.State.Raw}}, &resp)
	state, err := s.encode(resp.State.Raw)
	return &tfprotov6.ReadDataSourceResponse{State: state, Diagnostics: onWire(resp.Diagnostics)}, err
}
