package provider

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
)

const address = "registry.terraform.io/holdfast/holdfast"

// Serve is the plugin, until the CLI ends it.
func (p *Provider) Serve(ctx context.Context) error {
	// The framework makes a great deal of short-lived garbage. It is collected less often, within a soft limit.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(150 << 20)
	if err := p.quietenSDK(); err != nil {
		return err
	}
	return providerserver.Serve(ctx, func() provider.Provider { return p }, providerserver.ServeOpts{Address: address})
}

// quietenSDK has the SDK log only what the CLI would show. By default it traces every attribute of every
// call for the CLI to parse and drop, which is a third of a plan's work.
func (p *Provider) quietenSDK() error {
	shown := cmp.Or(p.getenv("TF_LOG_SDK"), p.getenv("TF_LOG_PROVIDER"), p.getenv("TF_LOG"), "off")
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		if err := os.Setenv(name, cmp.Or(p.getenv(name), shown)); err != nil {
			return err
		}
	}
	return nil
}
