package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/adopt"
	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
)

const (
	adoptedFile = "adopted.tf"
	importsFile = "adopted_imports.tf"
)

func (a *app) adoptCommand() *cobra.Command {
	var where scope
	var force bool
	command := &cobra.Command{
		Use: "adopt", Args: cobra.NoArgs,
		Short: "Write configuration and import blocks for a live network",
		Long: "Write " + adoptedFile + " and " + importsFile + ` for the project's live network, with references in place of UUIDs.
What the state holds already and what the cloud manages is left out. Other projects' networks become pinned lookups.`,
		Example: `  holdfast adopt
  holdfast adopt --region GRA11 --prefix prod-`,
		RunE: func(command *cobra.Command, _ []string) error { return a.adopt(command.Context(), where, force) },
	}
	where.register(command)
	command.Flags().BoolVar(&force, "force", false, "replace the two files if they exist")
	return command
}

func (a *app) adopt(ctx context.Context, where scope, force bool) error {
	if err := a.dir.CheckFree(adoptedFile, importsFile); err != nil && !force {
		return err
	}
	module, err := a.dir.Module(".")
	if err != nil {
		return err
	}
	state, err := a.readState(ctx)
	if err != nil {
		return err
	}
	// A file that is replaced gives up its names.
	replaced := cloud.Where(module, func(file workdir.File) bool { return file.Name == adoptedFile })
	module = cloud.Where(module, func(file workdir.File) bool { return file.Name != adoptedFile })
	for _, instance := range state {
		if instance.Module == "" && len(workdir.Module(replaced).Blocks("resource", instance.Type, instance.Name)) > 0 {
			return fmt.Errorf("%s declares %s, which the state holds, so replacing it would plan a destroy; rename the file instead", adoptedFile, instance.Address())
		}
	}
	found, err := a.snapshot(ctx, where)
	if err != nil {
		return err
	}
	adopted := adopt.New(module, state, found.env.Defaults)
	populated := cloud.Where(found.regions, func(region inventory.Region) bool { return len(region.Value.Chosen) > 0 })
	for _, region := range populated {
		var suffix string
		if len(populated) > 1 {
			suffix = region.Region.Name
		}
		adopted.Add(region.Value, suffix)
	}
	result := struct {
		Adopted []adopt.Adopted `json:"adopted"`
		Files   []string        `json:"files"`
		Silent  []silence       `json:"unanswered"`
	}{append([]adopt.Adopted{}, adopted.Adopted...), []string{}, found.silent}
	if len(adopted.Adopted) == 0 {
		a.say("Found nothing to adopt.")
		return finish(a.console, result, len(found.silent) == 0)
	}
	result.Files = []string{adoptedFile, importsFile}
	if err := cmp.Or(a.dir.Write(adoptedFile, adopted.Config.Formatted()), a.dir.Write(importsFile, adopted.Imports.Formatted())); err != nil {
		return err
	}
	a.say("Wrote %s to %s, and the import blocks to %s.", counted(len(adopted.Adopted), "resource"), adoptedFile, importsFile)
	if required := module.Requirements(); required != nil && required.Body.Attributes["holdfast"] == nil {
		a.say("Add `holdfast = %s` to required_providers.", hclgen.Source)
	}
	a.say("Next: `%s init`, then `%[1]s plan`, which should show imports only, then `%[1]s apply`.", a.dir.Name())
	return finish(a.console, result, len(found.silent) == 0)
}
