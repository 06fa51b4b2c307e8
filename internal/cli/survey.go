package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// silence is a region, or one of its other services, that gave no answer that can be believed.
type silence struct {
	Region  string        `json:"region"`
	Service cloud.Service `json:"service,omitempty"`
	Cause   string        `json:"cause"`
}

func (s silence) String() string { return strings.TrimPrefix(string(s.Service)+": "+s.Cause, ": ") }

// surveyed is one region, and the provider block that it was read through.
type surveyed struct {
	connection
	name string
	// snapshot is nil if the network service did not answer.
	snapshot *inventory.Snapshot
	silent   []silence
}

func silences(regions []surveyed) []silence {
	return append([]silence{}, slices.Concat(cloud.Each(regions, func(region surveyed) []silence { return region.silent })...)...)
}

// depth says how far beyond the network a command looks.
type depth int

const (
	networkOnly depth = iota
	// workloadsIfPermitted passes over a service that refuses these credentials, as Octavia does without its own role.
	workloadsIfPermitted
	allWorkloads
)

// survey reads the regions in scope. It reports what does not answer at once, whatever the output's format.
func (a *app) survey(ctx context.Context, s scope, depth depth) ([]surveyed, error) {
	connections, err := a.connect(ctx, s.provider)
	if err != nil {
		return nil, err
	}
	shares, err := shareRegions(ctx, connections, s.regions)
	if err != nil {
		return nil, err
	}
	answers, err := during(a.console, "Listing the project's objects", func() ([][]inventory.Region, error) { return take(ctx, connections, shares, depth) })
	if err != nil {
		return nil, err
	}
	var regions []surveyed
	for i, connection := range connections {
		for _, answer := range answers[i] {
			if answer.Err == nil {
				if err := s.Check(answer.Value); err != nil {
					return nil, err
				}
			}
			regions = append(regions, surveyed{connection, answer.Region.Name, answer.Value, a.tellSilence(answer, depth)})
		}
	}
	return regions, nil
}

// shareRegions gives each region to the connection that has it as its default, or else to the first that works.
func shareRegions(ctx context.Context, connections []connection, names []string) ([][]*view.Region, error) {
	first := max(0, slices.IndexFunc(connections, func(c connection) bool { return c.unanswered == nil }))
	regions, err := connections[first].env.Session.RegionsOr(ctx, names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = cloud.Each(connections, func(c connection) string { return c.env.Session.DefaultRegion })
	}
	shares := make([][]*view.Region, len(connections))
	for _, name := range append(cloud.Each(regions, func(region *view.Region) string { return region.Name }), names...) {
		i := slices.IndexFunc(connections, func(c connection) bool { return cloud.SameRegion(c.env.Session.DefaultRegion, name) })
		if i < 0 {
			i = first
		}
		if region := connections[i].env.Session.Region(name); name != "" && !slices.Contains(shares[i], region) {
			shares[i] = append(shares[i], region)
		}
	}
	return shares, nil
}

func take(ctx context.Context, connections []connection, shares [][]*view.Region, depth depth) ([][]inventory.Region, error) {
	workloads := resources.Workloads
	if depth == networkOnly {
		workloads = nil
	}
	answers := make([][]inventory.Region, len(connections))
	var all errgroup.Group
	for i, c := range connections {
		all.Go(func() (err error) {
			if c.unanswered != nil || len(shares[i]) == 0 {
				answers[i] = cloud.Each(shares[i], func(region *view.Region) inventory.Region { return inventory.Region{Region: region, Err: c.unanswered} })
			} else {
				answers[i], err = inventory.Take(ctx, c.env.Session, shares[i], workloads)
			}
			return err
		})
	}
	return answers, all.Wait()
}

func (a *app) tellSilence(answer inventory.Region, depth depth) (silent []silence) {
	name := answer.Region.Name
	if answer.Err != nil {
		fmt.Fprintf(a.errs, "Region %s did not answer, and is left out: %v\n", name, answer.Err)
		return []silence{{Region: name, Cause: cloud.Evidence(answer.Err).Cause}}
	}
	for _, gap := range answer.Value.Gaps {
		fmt.Fprintf(a.errs, "The %s service of %s could not be checked, and its objects are left out: %v\n", gap.Service, name, gap.Err)
		if depth == allWorkloads || !cloud.Is(gap.Err, cloud.Denied) {
			silent = append(silent, silence{name, gap.Service, cloud.Evidence(gap.Err).Cause})
		}
	}
	return silent
}

// depth is allWorkloads once the user asks for more than the network.
func (s *scope) depth() depth {
	if s.Attached || len(s.Globs) > 0 {
		return allWorkloads
	}
	return workloadsIfPermitted
}

// tellNothingFound claims no more than was verified.
func (a *app) tellNothingFound(purpose string, silent []silence) {
	if len(silent) == 0 {
		a.say("Found nothing to %s.", purpose)
	} else {
		a.say("There may be something to %s in what could not be checked. Run this again once it answers.", purpose)
	}
}
