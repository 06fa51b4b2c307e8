package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// The objects that arguments refer to: where they are, and in which order the CLI gives them up.

func (s *instance[T]) targetsOf(values field.Values) []cloud.Ref {
	return kind.Targets(s.kind.Managed().Attributes(), values)
}

// targetInOtherRegion refuses a reference to an object that this run has read in another region. It makes no request.
func (s *instance[T]) targetInOtherRegion() error {
	for _, target := range s.targetsOf(s.kind.Managed().Encode(s.known)) {
		if home := s.env.Session.RegionHolding(target); home != nil && home != s.region {
			return s.elsewhere(target, home.Name)
		}
	}
	return nil
}

// locateTarget says where an object is that a refused write refers to, if another region has it.
func (s *instance[T]) locateTarget(ctx context.Context, sent T, err error) error {
	if !cloud.HasReason(err, cloud.ReasonMissingTarget) {
		return err
	}
	for _, target := range s.targetsOf(s.kind.Managed().Encode(sent)) {
		if cloud.Is(s.service.See(cloud.Optional(ctx), target), cloud.NotFound) {
			if regions := s.service.RegionsShowing(ctx, target); len(regions) > 0 {
				return s.elsewhere(target, regions[0])
			}
		}
	}
	return err
}

func (s *instance[T]) elsewhere(target cloud.Ref, region string) error {
	return cloud.Fail(cloud.Invalid, fmt.Sprintf("its %s is in region %s", target.Kind.Noun(), region),
		"It refers to %s %s, which %s does not have. Set `region = %q` on this resource, or refer to an object in %[3]s.",
		target.Kind.Noun(), target.ID, s.region.Name, region).About(kind.Region)
}

// planDestroy and planReleases find an object that one plan both destroys and takes off another. The CLI
// plans the two in any order, so the later one warns.
func (s *instance[T]) planDestroy(object cloud.Ref, diagnostics *diag.Diagnostics) {
	if s.kind.Blockers != nil {
		s.warnOfBoth(view.DestroyPlanned, view.ReleasePlanned, object, diagnostics)
	}
}

func (s *instance[T]) planReleases(prior, planned field.Values, diagnostics *diag.Diagnostics) {
	kept := s.targetsOf(planned)
	for _, target := range s.targetsOf(prior) {
		if !slices.Contains(kept, target) {
			s.warnOfBoth(view.ReleasePlanned, view.DestroyPlanned, target, diagnostics)
		}
	}
}

func (s *instance[T]) warnOfBoth(event, other view.Event, object cloud.Ref, diagnostics *diag.Diagnostics) {
	if s.region.Note(event, object); s.region.Noted(other, object) {
		diagnostics.AddWarning("A "+object.Kind.Noun()+" is destroyed in the same apply that stops using it",
			fmt.Sprintf("The plan destroys %s %s, and updates an object that uses it. %s", object.Kind.Noun(), object.ID, destroyComesFirst))
	}
}

const destroyComesFirst = "The CLI destroys before it updates, so the destroy fails unless the destroyed resource has " +
	"`lifecycle { create_before_destroy = true }`. Add that line to it, and apply once before you remove it. " +
	"Or take two steps: apply the update while the resource stays as it was, and then remove or replace it."
