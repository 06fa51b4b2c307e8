package cli

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/migrate"
	"terraform-provider-holdfast/internal/cloud"
)

// The endings of files that the CLI does not read.
const (
	proposalEnding = ".migrated"
	backupEnding   = ".before-holdfast"
)

func (a *app) migrateCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use: "migrate", Args: cobra.NoArgs,
		Short: "Switch a configuration from the OpenStack or OVH provider",
		Long: `Rewrite the network resources of the OpenStack and OVH providers for Holdfast, here and in local modules,
and write the moved, import and removed blocks. Nothing in the cloud changes.

Your files are rewritten only if you agree, and each is kept as FILE` + backupEnding + `. Otherwise the new text
is left beside it as FILE` + proposalEnding + `, to compare.`,
		Example: `  holdfast migrate
  holdfast migrate --yes`,
		RunE: func(command *cobra.Command, _ []string) error { return a.migrate(command.Context(), yes) },
	}
	command.Flags().BoolVar(&yes, "yes", false, "rewrite the files without asking")
	return command
}

func (a *app) migrate(ctx context.Context, yes bool) error {
	state, err := a.readState(ctx)
	if err != nil {
		return err
	}
	plan, err := migrate.Plan(a.dir, state)
	if err != nil {
		return err
	}
	rewritten, added := migrate.Paths(plan.Rewritten), migrate.Paths(plan.Added)
	result := struct {
		Changes []migrate.Change `json:"changes"`
		Notes   []string         `json:"notes"`
		Files   []string         `json:"files"`
		Applied bool             `json:"in_place"`
	}{append([]migrate.Change{}, plan.Changes...), append([]string{}, plan.Notes...), append(append([]string{}, rewritten...), added...), false}
	a.table(cloud.Each(plan.Changes, func(change migrate.Change) []string { return []string{change.From, "->", change.To} }))
	for _, note := range plan.Notes {
		a.say("Note: %s", note)
	}
	if len(plan.Changes) == 0 {
		a.say("Found nothing to migrate.")
		return finish(a.console, result, true)
	}
	for _, name := range append(added, cloud.Each(rewritten, func(name string) string { return name + backupEnding })...) {
		if a.dir.Exists(name) {
			return fmt.Errorf("%s exists already; move it away, and run this again", name)
		}
	}
	result.Applied = yes || a.confirm("Rewrite "+strings.Join(rewritten, ", ")+"?")
	if err := a.writeMigration(plan, result.Applied); err != nil {
		return err
	}
	if result.Applied {
		a.say("Wrote %s. The originals end in %s.\nNext: `%s init`, then `%[3]s plan`, which should add, change and destroy nothing, then `%[3]s apply`.",
			strings.Join(result.Files, ", "), backupEnding, a.dir.Name())
	} else {
		a.say("Your files are unchanged. The proposals end in %s.\nNext: compare them, then run `holdfast migrate --yes`.", proposalEnding)
	}
	return finish(a.console, result, result.Applied)
}

// writeMigration gives each new file the permissions of the files that its text comes from.
func (a *app) writeMigration(plan migrate.Rewrite, inPlace bool) error {
	files := maps.Clone(plan.Rewritten)
	maps.Copy(files, plan.Added)
	for _, name := range migrate.Paths(files) {
		if err := a.dir.Remove(name + proposalEnding); err != nil {
			return err
		}
		if err := a.dir.WriteLike(name+proposalEnding, files[name], plan.Models[name]...); err != nil {
			return err
		}
	}
	if !inPlace {
		return nil
	}
	for _, name := range migrate.Paths(files) {
		if a.dir.Exists(name) {
			if err := a.dir.Rename(name, name+backupEnding); err != nil {
				return err
			}
		}
		if err := a.dir.Rename(name+proposalEnding, name); err != nil {
			return err
		}
	}
	return nil
}
