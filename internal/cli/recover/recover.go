// Package recover finds the planned creates whose objects exist already.
package recover

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// Match is a planned create with what it could be.
type Match struct {
	Address string `json:"address"`
	// IDs import the candidates into this type of resource.
	IDs []string `json:"ids"`
	// Identified is false if only the arguments agree, with no name, address or other key among them.
	Identified bool `json:"identified"`
	// Problem says why the cloud could not be asked.
	Problem string `json:"problem,omitempty"`

	objects []cloud.Ref
	rank    int
}

// Round is what one plan shows.
type Round struct {
	// Certain have one candidate, which no other create has.
	Certain []Match
	// Open are ambiguous, or in a region that did not answer.
	Open []Match
}

// Examine matches a plan's creates. One whose parent is lost too shows only in the next plan, once the
// parent's import makes its ID known; so the caller plans again while there are certain matches.
func Examine(ctx context.Context, session *view.Session, plan *tfjson.Plan) (Round, error) {
	var inState map[cloud.Ref]workdir.Instance
	if plan.PriorState != nil && plan.PriorState.Values != nil {
		inState = inventory.InState(instances(plan.PriorState.Values.RootModule))
	}
	var matches []Match
	claims := map[cloud.Ref]int{}
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.Create() {
			continue
		}
		match, err := examine(ctx, session, change, inState)
		if cloud.Is(err, cloud.NoAnswer) {
			match.Problem = err.Error()
		} else if err != nil {
			return Round{}, err
		}
		if match.Problem != "" || len(match.IDs) > 0 {
			matches = append(matches, match)
		}
		for _, ref := range match.objects {
			claims[ref]++
		}
	}
	var round Round
	for _, match := range matches {
		if len(match.IDs) == 1 && claims[match.objects[0]] == 1 {
			round.Certain = append(round.Certain, match)
		} else {
			round.Open = append(round.Open, match)
		}
	}
	// A match by arguments alone waits until everything that could tell more about it is known.
	if len(round.Certain) > 0 {
		first := slices.MinFunc(round.Certain, func(a, b Match) int { return a.rank - b.rank }).rank
		round.Certain = cloud.Where(round.Certain, func(match Match) bool { return match.Identified || match.rank == first })
	}
	return round, nil
}

func examine(ctx context.Context, session *view.Session, change *tfjson.ResourceChange, inState map[cloud.Ref]workdir.Instance) (Match, error) {
	after, _ := json.Marshal(change.Change.After) // it came from JSON
	entry, planned, known := plannedValues(change.Type, after)
	if !known || slices.ContainsFunc(entry.Attributes(), func(a field.Attribute) bool { return a.Is(field.Required) && field.Blank(planned[a.Name]) }) {
		return Match{}, nil
	}
	match := Match{Address: change.Address, rank: slices.Index(resources.Kinds, entry)}
	region, err := session.RegionOr(ctx, planned.Text(kind.Region))
	if err != nil {
		return match, err
	}
	objects, identified, err := entry.Duplicates(ctx, region, planned)
	match.Identified = identified
	for _, object := range objects {
		if _, taken := inState[cloud.RefOf(object)]; !taken {
			match.objects, match.IDs = append(match.objects, cloud.RefOf(object)), append(match.IDs, importID(change.Type, object, after))
		}
	}
	return match, err
}

func instances(module *tfjson.StateModule) (all []workdir.Instance) {
	for _, resource := range module.Resources {
		if attributes, _ := json.Marshal(resource.AttributeValues); resource.Mode == tfjson.ManagedResourceMode && !strings.HasPrefix(resource.Type, kind.PinName("")) {
			all = append(all, workdir.Instance{Type: resource.Type, Attributes: attributes})
		}
	}
	for _, child := range module.ChildModules {
		all = append(all, instances(child)...)
	}
	return all
}
