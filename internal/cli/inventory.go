package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
)

var formats = []string{"table", "json", "mermaid"}

func (a *app) inventoryCommand() *cobra.Command {
	var where scope
	var format string
	command := &cobra.Command{
		Use: "inventory", Args: cobra.NoArgs,
		Short: "List what exists, as a table, JSON or a diagram",
		Example: `  holdfast inventory
  holdfast inventory --tag deployment=blue --json
  holdfast inventory --region GRA11 --format mermaid > network.mmd`,
		RunE: func(command *cobra.Command, _ []string) error { return a.inventory(command.Context(), where, format) },
	}
	where.register(command)
	command.Flags().StringVar(&format, "format", formats[0], strings.Join(formats, ", "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func (a *app) inventory(ctx context.Context, where scope, format string) error {
	if !slices.Contains(formats, format) {
		return usageError{fmt.Errorf("--format is %q, and must be one of %s", format, strings.Join(formats, ", "))}
	}
	a.json = a.json || format == "json"
	found, err := a.snapshot(ctx, where)
	if err != nil {
		return err
	}
	result := struct {
		Objects []listed  `json:"objects"`
		Silent  []silence `json:"unanswered"`
	}{[]listed{}, found.silent}
	rows := [][]string{{"REGION", "TYPE", "ID", "NAME", "DETAIL", "TAGS"}}
	for _, region := range found.regions {
		if region.Err != nil {
			rows = append(rows, []string{region.Region.Name, "(did not answer)", "", "", cloud.Evidence(region.Err).Cause, ""})
		}
		for _, object := range cloud.Each(region.Value.Chosen, list) {
			result.Objects = append(result.Objects, object)
			rows = append(rows, []string{object.Region, object.Type, object.ID, object.Name, object.Detail, strings.Join(object.Tags, ",")})
		}
	}
	if format == "mermaid" {
		a.say("%s", strings.TrimSpace(inventory.Mermaid(found.regions)))
	} else {
		a.table(rows)
	}
	return finish(a.console, result, len(found.silent) == 0)
}
