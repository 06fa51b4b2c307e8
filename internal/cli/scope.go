package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
)

// scope is the flags that say which objects a command is about.
type scope struct {
	regions, tags []string
	prefix        string
}

func (s *scope) register(command *cobra.Command) {
	command.Flags().StringSliceVar(&s.regions, "region", nil, "only these regions; by default all that the cloud lists")
	command.Flags().StringSliceVar(&s.tags, "tag", nil, "only objects that have all these tags")
	command.Flags().StringVar(&s.prefix, "prefix", "", "only objects whose name, or floating IPs whose description, starts with this")
}

func (s *scope) marks() (field.Values, error) {
	marks := field.Values{}
	if len(s.tags) > 0 {
		marks[kind.Tags] = kind.TagSet.Encode(s.tags)
	}
	if s.prefix != "" {
		marks[filter.Prefix] = field.String(s.prefix)
	}
	if err := kind.TagSet.Type.Check(marks[kind.Tags]); err != nil {
		return nil, usageError{fmt.Errorf("--tag: %w", err)}
	}
	return marks, nil
}

// silence is a region that did not answer.
type silence struct {
	Region string `json:"region"`
	Cause  string `json:"cause"`
}

// snapshots is the regions in scope.
type snapshots struct {
	env     *kind.Env
	regions []inventory.Region
	silent  []silence
}

// snapshot reports the regions that do not answer at once, whatever the output's format.
func (a *app) snapshot(ctx context.Context, s scope) (found snapshots, err error) {
	marks, err := s.marks()
	if err != nil {
		return found, err
	}
	if found.env, err = a.connect(nil); err != nil {
		return found, err
	}
	found.silent = []silence{}
	found.regions, err = during(a.console, "Listing the project's objects", func() ([]inventory.Region, error) {
		return inventory.Take(ctx, found.env.Session, s.regions, marks)
	})
	for _, region := range found.regions {
		if region.Err != nil {
			found.silent = append(found.silent, silence{region.Region.Name, cloud.Evidence(region.Err).Cause})
			fmt.Fprintf(a.errs, "Region %s did not answer, and is left out: %v\n", region.Region.Name, region.Err)
		}
	}
	return found, err
}
