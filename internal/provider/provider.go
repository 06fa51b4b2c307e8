// Package provider is the provider block: its schema, the choice of back end, and the registration of kinds.
package provider

import (
	"context"
	"net/http"
	"os"
	"slices"

	framework "github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-holdfast/internal/backend/ovh"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/datasource"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/peer"
	"terraform-provider-holdfast/internal/resources"
)

// Provider implements [provider.Provider].
type Provider struct {
	Version string
	// Environ and OVHFiles are where credentials are sought besides the block.
	Environ  []string
	OVHFiles []string
	// Network replaces the real network, if set.
	Network http.RoundTripper
}

var _ provider.ProviderWithListResources = (*Provider)(nil)

// New is the provider as users run it.
func New(version string) *Provider {
	return &Provider{Version: version, Environ: os.Environ(), OVHFiles: ovh.Files()}
}

// Metadata implements [provider.Provider].
func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "holdfast", p.Version
}

// Configure implements [provider.Provider]. It makes no request, so that no outage can fail it.
func (p *Provider) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	env, err := p.Connect(field.Split(req.Config.Raw))
	if err == nil {
		err = env.Report.Touch()
	}
	if !kind.Report(&resp.Diagnostics, "configure Holdfast", err) {
		resp.ResourceData, resp.DataSourceData, resp.ListResourceData = env, env, env
	}
}

// Resources implements [provider.Provider].
func (*Provider) Resources(context.Context) []func() resource.Resource {
	return slices.Concat(cloud.Each(resources.Kinds, func(entry resources.Entry) []func() resource.Resource {
		return entry.Resources(peer.Mover(entry.Kind()))
	})...)
}

// DataSources implements [provider.Provider].
func (*Provider) DataSources(context.Context) []func() framework.DataSource {
	return append(slices.Concat(cloud.Each(resources.Kinds, resources.Entry.DataSources)...), datasource.Regions(), datasource.Inventory(resources.Kinds))
}

// ListResources implements [provider.ProviderWithListResources].
func (*Provider) ListResources(context.Context) []func() list.ListResource {
	return cloud.Each(resources.Kinds, resources.Entry.ListResource)
}
