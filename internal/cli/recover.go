package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/recover"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

const recoveredFile = "recovered.tf"

func (a *app) recoverCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "recover [-- PLAN ARGUMENTS]",
		Short: "Write import blocks for planned creates whose objects exist",
		Long: "Plan, find the creates whose objects exist already, and write import blocks for them to " + recoveredFile + `.
It also knows the resources of the OpenStack and OVH providers. An ambiguous match is listed, never guessed.`,
		Example: `  holdfast recover
  holdfast recover -- -var-file=prod.tfvars`,
		RunE: func(command *cobra.Command, args []string) error { return a.recover(command.Context(), args, force) },
	}
	command.Flags().BoolVar(&force, "force", false, "replace "+recoveredFile+" if it exists")
	return command
}

func (a *app) recover(ctx context.Context, planArgs []string, force bool) error {
	if err := a.dir.CheckFree(recoveredFile); err != nil && !force {
		return err
	}
	if err := a.dir.Remove(recoveredFile); err != nil {
		return err
	}
	var env *kind.Env
	result := struct {
		Recovered []recover.Match `json:"recovered"`
		Open      []recover.Match `json:"undecided"`
	}{[]recover.Match{}, []recover.Match{}}
	file := hclgen.NewFile("Written by `holdfast recover`. Delete this file once it is applied.")
	for {
		plan, err := during(a.console, "Planning", func() (*tfjson.Plan, error) { return a.dir.Plan(ctx, planArgs) })
		if err == nil && env == nil {
			env, err = a.connect(plan.Variables)
		}
		if err != nil {
			return partly(len(result.Recovered), err)
		}
		round, err := during(a.console, "Looking for the objects", func() (recover.Round, error) { return recover.Examine(ctx, env.Session, plan) })
		if err != nil {
			return partly(len(result.Recovered), err)
		}
		fresh := cloud.Where(round.Certain, func(match recover.Match) bool {
			return !slices.ContainsFunc(result.Recovered, func(done recover.Match) bool { return done.Address == match.Address })
		})
		if len(fresh) == 0 {
			result.Open = append(result.Open, round.Open...)
			break
		}
		for _, match := range fresh {
			file.Import(match.Address, match.IDs[0])
		}
		result.Recovered = append(result.Recovered, fresh...)
		if err := a.dir.Write(recoveredFile, file.Formatted()); err != nil {
			return err
		}
	}
	a.tellRecovery(result.Recovered, result.Open)
	return finish(a.console, result, len(result.Open) == 0)
}

func partly(recovered int, err error) error {
	if recovered == 0 {
		return err
	}
	return fmt.Errorf("%w\n\n%s has the %s found so far", err, recoveredFile, counted(recovered, "import block"))
}

func (a *app) tellRecovery(recovered, open []recover.Match) {
	a.table(cloud.Each(recovered, func(match recover.Match) []string {
		if match.Identified {
			return []string{match.Address, match.IDs[0]}
		}
		return []string{match.Address, match.IDs[0], "(by its arguments alone: check it)"}
	}))
	for _, match := range open {
		if match.Problem != "" {
			a.say("%s could not be checked: %s", match.Address, match.Problem)
		} else {
			a.say("%s is ambiguous. Write its import block yourself, with one of:\n  %s", match.Address, strings.Join(match.IDs, "\n  "))
		}
	}
	if len(recovered) > 0 {
		a.say("Wrote %s to %s.\nNext: `%s plan`, then `%[3]s apply`.", counted(len(recovered), "import block"), recoveredFile, a.dir.Name())
	} else if len(open) == 0 {
		a.say("The plan creates nothing that exists already.")
	}
}
