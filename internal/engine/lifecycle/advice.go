package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/presence"
)

// adviseCreate says what the cloud makes of a planned create: that its region is down, or that it exists.
func (m *managed[T]) adviseCreate(ctx context.Context, replaced record, planned field.Values, diagnostics *diag.Diagnostics) {
	s := m.subject(m.fields.Decode(planned), record{})
	trouble := s.region.Serving(ctx)
	for _, held := range s.shelf.Unverified() {
		// A tainted object is planned as a create with no record, so only its likeness gives it away.
		if held.Object.Key() == replaced.Key || isPlaceholder(held.Object) || m.kind.Twin(s.known, held.Object) {
			m.subject(held.Object, record{}).refuseRemoval(diagnostics, "replace", held.Reason)
			return
		}
	}
	if trouble == nil && m.kind.WarnsOfTwins {
		trouble = m.warnOfTwins(ctx, s, planned, diagnostics)
	}
	switch {
	case trouble == nil:
	case cloud.Is(trouble, cloud.NoAnswer) && cloud.Evidence(trouble).Cause != presence.CauseNoLandmark:
		m.outage(diagnostics, s.region.Name, cloud.Evidence(trouble),
			fmt.Sprintf("Creating this %s fails unless the region is back by then. The rest applies.", cloud.KindOf[T]().Noun()))
	default:
		// This includes a region behind the wrong database, which apply could not tell from a healthy one.
		s.report(diagnostics, "create", trouble)
	}
}

func (m *managed[T]) warnOfTwins(ctx context.Context, s *subject[T], planned field.Values, diagnostics *diag.Diagnostics) error {
	resolved, err := m.kind.Resolve(ctx, s.region, planned)
	if cloud.Is(err, cloud.Invalid) {
		return nil // this apply may yet create it
	} else if err != nil {
		return err
	}
	spec := m.fields.Decode(resolved)
	if !m.kind.Twin(spec, spec) || s.region.Made(spec.Parent()) {
		return nil // too little is known to look, or there is nothing to find
	}
	twins, err := s.shelf.Survey(ctx, m.kind.TwinQuery(spec), func(other T) bool { return m.kind.Twin(spec, other) && !s.shelf.InState(other) })
	project, _ := s.region.Project(ctx) // Serving has signed in
	noun := cloud.KindOf[T]().Noun()
	for _, twin := range twins {
		if owner := twin.Base().ProjectID; owner != project {
			diagnostics.AddWarning(fmt.Sprintf("Another project shares a %s like this one", noun), fmt.Sprintf(
				"Project %s shares %s with this one, and the plan creates another. To build on the shared one, use instead:\n\n"+
					"  resource %q \"this\" {\n    region = %q\n    filter = { id = %q }\n  }",
				owner, cloud.Label(twin), kind.PinName(twin.Kind()), twin.Base().Region, twin.Base().ID))
		} else {
			diagnostics.AddWarning(fmt.Sprintf("A %s like this one exists already", noun), fmt.Sprintf(
				"Region %s has %s, and the plan creates another. To manage the existing one, run `holdfast recover`, or add:\n\n%s",
				s.region.Name, cloud.Label(twin), kind.ImportBlock(importid.Format(twin))))
		}
	}
	return err
}
