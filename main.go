// Holdfast is an OpenTofu and Terraform provider for OpenStack and OVHcloud networking.
// Started by one of those CLIs it serves the plugin; started by a person it is the holdfast command.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"terraform-provider-holdfast/internal/cli"
	"terraform-provider-holdfast/internal/provider"
)

// version is stamped in by the build.
var version = "dev"

func main() {
	holdfast := provider.New(version)
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" { // which a CLI sets for its plugins
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
		os.Exit(cli.Run(ctx, holdfast, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	if err := holdfast.Serve(false); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
