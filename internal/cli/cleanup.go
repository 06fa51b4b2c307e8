package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/cleanup"
	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

type cleanupFlags struct {
	scope
	with        []string
	delete, yes bool
}

var workloadNames = cloud.Each(resources.Workloads, func(entry resources.Entry) string { return cleanup.Flag(entry.Kind()) })

func (a *app) cleanupCommand() *cobra.Command {
	var flags cleanupFlags
	command := &cobra.Command{
		Use: "cleanup (--tag TAG | --prefix PREFIX | --match GLOB)", Args: cobra.NoArgs,
		Short: "Delete what a deployment or a cluster left behind",
		Long: `Show the project's objects with a tag or a name, and delete them in dependency order if told to.
It spares what any workspace of this directory, or any state given with --state, holds or builds on. It deletes
nothing while something that stays is in the way, and nothing in a region that it cannot verify.`,
		Example: `  holdfast cleanup --tag deployment=pr-142
  holdfast cleanup --prefix pr-142- --delete
  holdfast cleanup --tag ci --state prod.tfstate --yes
  holdfast cleanup --match '*-blue' --match '*-blue-*' --attached --with servers,load-balancers,volumes`,
		RunE: func(command *cobra.Command, _ []string) error { return a.cleanup(command.Context(), flags) },
	}
	flags.register(command)
	flags.registerAttached(command)
	command.Flags().StringSliceVar(&flags.with, "with", nil, "allow deleting the selected "+strings.Join(workloadNames, ", "))
	command.Flags().BoolVar(&flags.delete, "delete", false, "delete, after asking")
	command.Flags().BoolVar(&flags.yes, "yes", false, "delete without asking")
	return command
}

// permitted are the kinds that --with names.
func (f cleanupFlags) permitted() (kinds []cloud.Kind, _ error) {
	if !f.Narrow() {
		return nil, usageError{errors.New("say what to clean up with --tag, --prefix or --match")}
	}
	for _, name := range f.with {
		i := slices.Index(workloadNames, strings.TrimSpace(name))
		if i < 0 {
			return nil, usageError{fmt.Errorf("--with has %q, and takes only %s", name, strings.Join(workloadNames, ", "))}
		}
		kinds = append(kinds, resources.Workloads[i].Kind())
	}
	return kinds, nil
}

type cleanupResult struct {
	Delete   []listed  `json:"delete"`
	Deleted  []listed  `json:"deleted"`
	Spared   []listed  `json:"spared"`
	Blockers []listed  `json:"blockers"`
	Silent   []silence `json:"unanswered"`
	States   []string  `json:"states"`
}

// regionCleanup is one region's plan, with its deletes as they are shown.
type regionCleanup struct {
	*cleanup.Plan
	env   *kind.Env
	steps []listed
}

func (a *app) cleanup(ctx context.Context, flags cleanupFlags) error {
	permitted, err := flags.permitted()
	if err != nil {
		return err
	}
	states, err := a.readStates(ctx, flags.states)
	if err != nil {
		return err
	}
	depth := flags.depth()
	if len(permitted) > 0 {
		depth = allWorkloads
	}
	regions, err := a.survey(ctx, flags.scope, depth)
	if err != nil {
		return err
	}
	result, holdings := cleanupResult{[]listed{}, []listed{}, []listed{}, []listed{}, silences(regions), stateNames(states)}, inventory.Hold(states...)
	show := func(remark inventory.Remark) listed { return list(remark.Object, remark.Reason, holdings) }
	var plans []regionCleanup
	var blockers []inventory.Remark
	for _, region := range regions {
		// With a service missing, what hangs on the selection is not known.
		if region.snapshot != nil && (len(region.silent) == 0 || depth != allWorkloads) {
			plan := cleanup.Make(region.snapshot, flags.Criteria, holdings, permitted)
			steps := cloud.Each(plan.Delete, show)
			plans, blockers = append(plans, regionCleanup{plan, region.env, steps}), append(blockers, plan.Blockers...)
			result.Delete, result.Spared = append(result.Delete, steps...), append(result.Spared, cloud.Each(plan.Spared, show)...)
		}
	}
	result.Blockers = cloud.Each(blockers, show)
	a.tellStates(states)
	a.section("To delete, in this order:", result.Delete)
	a.section("Spared:", result.Spared)
	a.section("In the way:", result.Blockers)
	complete := len(result.Silent) == 0
	switch total := counted(len(result.Delete), "object"); {
	case len(blockers) > 0:
		err = inTheWay(blockers[0])
	case len(result.Delete) == 0:
		a.tellNothingFound("delete", result.Silent)
	case flags.yes || flags.delete && a.confirm("Delete "+total+"?"):
		err = a.removeAll(ctx, plans, &result)
		a.say("Deleted %d of %s.", len(result.Deleted), total)
	default:
		complete = complete && !flags.delete
		a.say("Nothing was deleted. To delete, add --delete, or --yes where nobody can be asked.")
	}
	return cmp.Or(err, finish(a.console, result, complete))
}

func inTheWay(blocker inventory.Remark) error {
	return fmt.Errorf("nothing was deleted: %s is in the way, as %s.\nDeal with it first, or have it deleted too: --attached selects what hangs on the selection, and --with allows %s",
		cloud.Label(blocker.Object), blocker.Reason, strings.Join(workloadNames, ", "))
}

func (a *app) section(title string, objects []listed) {
	if len(objects) > 0 {
		a.say("%s", title)
		a.table(cloud.Each(objects, func(object listed) []string { return append([]string{""}, object.row(object.Reason)...) }))
	}
}

// removeAll stops a region at its first failure, and goes on with the others.
func (a *app) removeAll(ctx context.Context, plans []regionCleanup, result *cleanupResult) error {
	var failures []error
	var incomplete error
	for _, plan := range plans {
		err := plan.MarkLeftovers(ctx)
		for i := 0; err == nil && i < len(plan.Delete); i++ {
			_, err = during(a.console, fmt.Sprintf("Deleting %d of %d", len(result.Deleted)+1, len(result.Delete)), func() (struct{}, error) {
				return struct{}{}, plan.Remove(ctx, plan.env, plan.Delete[i].Object)
			})
			if err == nil {
				result.Deleted = append(result.Deleted, plan.steps[i])
			}
		}
		if errors.Is(err, cleanup.ErrChanged) || cloud.Is(err, cloud.NoAnswer, cloud.NotReady) {
			fmt.Fprintf(a.errs, "Stopped: %v\nRun this again to go on.\n", err)
			incomplete = errIncomplete
		} else {
			failures = append(failures, err)
		}
	}
	return cmp.Or(errors.Join(failures...), incomplete)
}
