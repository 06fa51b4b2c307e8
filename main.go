// Holdfast is an OpenTofu and Terraform provider for OpenStack and OVHcloud networking.
// Started by one of those CLIs it serves the plugin; started by a person it is the holdfast command.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-holdfast/internal/command"
	"terraform-provider-holdfast/internal/provider"
)

// version is stamped in by the build.
var version = "dev"

func main() {
	holdfast := provider.New(version)
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" { // which a CLI sets for its plugins
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
		os.Exit(command.Run(ctx, holdfast, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	// The framework makes a great deal of short-lived garbage. It is collected less often, within a soft limit.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(150 << 20)
	err := providerserver.Serve(context.Background(), func() framework.Provider { return holdfast }, providerserver.ServeOpts{Address: provider.Address})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
