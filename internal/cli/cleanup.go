package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/cleanup"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

type cleanupFlags struct {
	scope
	states      []string
	delete, yes bool
}

func (a *app) cleanupCommand() *cobra.Command {
	var flags cleanupFlags
	command := &cobra.Command{
		Use: "cleanup (--tag TAG | --prefix PREFIX)", Args: cobra.NoArgs,
		Short: "Delete what a deployment left behind, by its tag or prefix",
		Long: `Show the project's objects with a tag or a name prefix, and delete them in dependency order if told to.
It spares what this directory's state, or any state given with --state, holds or builds on. It deletes nothing
while something that stays is in the way, and nothing in a region that it cannot verify.`,
		Example: `  holdfast cleanup --tag deployment=pr-142
  holdfast cleanup --prefix pr-142- --delete
  holdfast cleanup --tag ci --state prod.tfstate --yes`,
		RunE: func(command *cobra.Command, _ []string) error { return a.cleanup(command.Context(), flags) },
	}
	flags.register(command)
	command.Flags().StringArrayVar(&flags.states, "state", nil, "also spare what this state file holds")
	command.Flags().BoolVar(&flags.delete, "delete", false, "delete, after asking")
	command.Flags().BoolVar(&flags.yes, "yes", false, "delete without asking")
	return command
}

type cleanupResult struct {
	Delete   []listed  `json:"delete"`
	Deleted  []listed  `json:"deleted"`
	Spared   []listed  `json:"spared"`
	Blockers []listed  `json:"blockers"`
	Silent   []silence `json:"unanswered"`
}

func (a *app) cleanup(ctx context.Context, flags cleanupFlags) error {
	if len(flags.tags) == 0 && flags.prefix == "" {
		return usageError{errors.New("say what to clean up with --tag or --prefix")}
	}
	inState, err := a.stateInstances(ctx, flags.states)
	if err != nil {
		return err
	}
	found, err := a.snapshot(ctx, flags.scope)
	if err != nil {
		return err
	}
	var all cleanup.Plan
	mentioned := cleanup.Mentioned(inState)
	for _, region := range found.regions {
		plan := cleanup.Make(region.Value, mentioned)
		all = cleanup.Plan{Delete: append(all.Delete, plan.Delete...), Spared: append(all.Spared, plan.Spared...), Blockers: append(all.Blockers, plan.Blockers...)}
	}
	result := cleanupResult{cloud.Each(all.Delete, list), []listed{}, cloud.Each(all.Spared, remarked), cloud.Each(all.Blockers, remarked), found.silent}
	a.section("To delete, in this order:", result.Delete)
	a.section("Spared:", result.Spared)
	a.section("In the way:", result.Blockers)
	complete := len(found.silent) == 0
	switch {
	case len(all.Blockers) > 0:
		err = fmt.Errorf("nothing was deleted: %s is in the way, as %s; remove it, or mark it too", cloud.Label(all.Blockers[0].Object), all.Blockers[0].Reason)
	case len(all.Delete) == 0:
		a.say("Found nothing to delete.")
	case flags.yes || flags.delete && a.confirm("Delete "+counted(len(all.Delete), "object")+"?"):
		deleted, failure := a.remove(ctx, found.env, all.Delete)
		result.Deleted, err = result.Delete[:deleted], failure
		a.say("Deleted %d of %s.", deleted, counted(len(all.Delete), "object"))
	default:
		complete = complete && !flags.delete
		a.say("Nothing was deleted. To delete, add --delete, or --yes where nobody can be asked.")
	}
	return cmp.Or(err, finish(a.console, result, complete))
}

func remarked(remark cleanup.Remark) listed {
	object := list(remark.Object)
	object.Reason = remark.Reason
	return object
}

func (a *app) section(title string, objects []listed) {
	if len(objects) > 0 {
		a.say("%s", title)
		a.table(cloud.Each(objects, func(object listed) []string { return append([]string{""}, object.row()...) }))
	}
}

// stateInstances fails rather than miss a state.
func (a *app) stateInstances(ctx context.Context, files []string) ([]workdir.Instance, error) {
	inState, err := a.readState(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what this directory's state holds: %w", err)
	}
	for _, path := range files {
		data, err := os.ReadFile(path)
		var instances []workdir.Instance
		if err == nil {
			instances, err = workdir.ParseState(data)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read --state %s: %w", path, err)
		}
		inState = append(inState, instances...)
	}
	return inState, nil
}

// remove stops at the first failure, and says how many objects are deleted.
func (a *app) remove(ctx context.Context, env *kind.Env, objects []cloud.Object) (int, error) {
	for i, object := range objects {
		if _, err := during(a.console, fmt.Sprintf("Deleting %d of %d", i+1, len(objects)), func() (struct{}, error) {
			return struct{}{}, resources.Of(object.Kind()).Remove(ctx, env, object, env.Session.Timeouts.Read())
		}); err != nil {
			return i, fmt.Errorf("cannot delete %s in %s: %w", cloud.Label(object), object.Base().Region, err)
		}
	}
	return len(objects), nil
}
