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

// warnAboutCreate says what the cloud makes of a planned create: that its region is down, or that it exists.
func (m *managed[T]) warnAboutCreate(ctx context.Context, replaced record, planned field.Values, diagnostics *diag.Diagnostics) {
	s := m.instance(m.fields.Decode(planned), record{})
	fault := s.region.Serving(ctx)
	for _, unverified := range s.collection.Unverified() {
		// A tainted object is planned as a create with no record, so only its likeness gives it away.
		if unverified.Object.Key() == replaced.Key || isPlaceholder(unverified.Object) || m.kind.Duplicate(s.known, unverified.Object) {
			m.instance(unverified.Object, record{}).refuseRemoval(diagnostics, "replace", unverified.Reason)
			return
		}
	}
	if fault == nil && m.kind.WarnsOfDuplicates {
		fault = m.warnOfDuplicates(ctx, s, planned, diagnostics)
	}
	switch {
	case fault == nil:
	case cloud.Is(fault, cloud.NoAnswer) && cloud.Evidence(fault).Cause != presence.CauseNoLandmark:
		m.outage(diagnostics, s.region.Name, cloud.Evidence(fault),
			fmt.Sprintf("Creating this %s fails unless the region is back by then. The rest applies.", cloud.KindOf[T]().Noun()))
	default:
		// This includes a region behind the wrong database, which apply could not tell from a healthy one.
		s.report(diagnostics, "create", fault)
	}
}

func (m *managed[T]) warnOfDuplicates(ctx context.Context, s *instance[T], planned field.Values, diagnostics *diag.Diagnostics) error {
	resolved, err := m.kind.Resolve(ctx, s.region, planned)
	if cloud.Is(err, cloud.Invalid) {
		return nil // this apply may yet create it
	} else if err != nil {
		return err
	}
	spec := m.fields.Decode(resolved)
	if !m.kind.Duplicate(spec, spec) || s.region.Created(spec.Parent()) {
		return nil // too little is known to look, or there is nothing to find
	}
	duplicates, err := s.collection.FindCached(ctx, m.kind.DuplicateQuery(spec), func(other T) bool { return m.kind.Duplicate(spec, other) && !s.collection.InState(other) })
	project, _ := s.region.Project(ctx) // Serving has signed in
	noun := cloud.KindOf[T]().Noun()
	for _, duplicate := range duplicates {
		if owner := duplicate.Base().ProjectID; owner != project {
			diagnostics.AddWarning(fmt.Sprintf("Another project shares a %s like this one", noun), fmt.Sprintf(
				"Project %s shares %s with this one, and the plan creates another. To build on the shared one, use instead:\n\n"+
					"  resource %q \"this\" {\n    region = %q\n    filter = { id = %q }\n  }",
				owner, cloud.Label(duplicate), kind.PinName(duplicate.Kind()), duplicate.Base().Region, duplicate.Base().ID))
		} else {
			diagnostics.AddWarning(fmt.Sprintf("A %s like this one exists already", noun), fmt.Sprintf(
				"Region %s has %s, and the plan creates another. To manage the existing one, run `holdfast recover`, or add:\n\n%s",
				s.region.Name, cloud.Label(duplicate), kind.ImportBlock(importid.Format(duplicate))))
		}
	}
	return err
}
