package provider

import (
	"cmp"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const (
	address = "registry.terraform.io/holdfast/holdfast"
	logsOff = "off"
)

// Serve is the plugin, until the CLI ends it. With forDebugger it prints how to point a CLI at this process.
func (p *Provider) Serve(forDebugger bool) error {
	debug.SetGCPercent(400) // the framework makes a great deal of short-lived garbage
	if forDebugger {
		return tf6server.Serve(address, p.server, tf6server.WithManagedDebug())
	}
	// A cancelled CI job signals the whole process group. The CLI then asks us to stop, and saves what we return.
	signal.Ignore(syscall.SIGTERM)
	if err := p.quietenSDK(); err != nil {
		return err
	}
	return tf6server.Serve(address, p.server)
}

func (p *Provider) server() tfprotov6.ProviderServer {
	server := providerserver.NewProtocol6(p)()
	if whole, ok := server.(frameworkServer); ok && p.logLevel() == logsOff {
		return unlogged{whole}
	}
	return server
}

// logLevel is how much of a provider's log the CLI shows.
func (p *Provider) logLevel() string {
	return strings.ToLower(cmp.Or(p.getenv("TF_LOG_PROVIDER"), p.getenv("TF_LOG"), logsOff))
}

// quietenSDK has the SDK log only what the CLI would show. By default it traces every attribute of every
// call, for the CLI to parse and drop.
func (p *Provider) quietenSDK() error {
	level := cmp.Or(p.getenv("TF_LOG_SDK"), p.logLevel())
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK"} {
		if err := os.Setenv(name, cmp.Or(p.getenv(name), level)); err != nil {
			return err
		}
	}
	return nil
}
