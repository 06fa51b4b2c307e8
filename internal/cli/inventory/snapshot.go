// Package inventory lists everything in a region, and relates objects to each other and to a state.
package inventory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/datasource"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// Snapshot is one region's objects, each kind after those that it depends on.
type Snapshot struct {
	Project string
	// Visible includes other projects' objects, and those that the cloud manages.
	Visible []cloud.Object
	// Chosen are the project's own, narrowed by the marks if any were given.
	Chosen []cloud.Object

	byRef map[cloud.Ref]cloud.Object
}

// Region is a snapshot, or the reason why there is none.
type Region = view.Answer[Snapshot]

// Take snapshots the named regions, or all. marks is a filter on tags and the name prefix, and may be empty.
func Take(ctx context.Context, session *view.Session, names []string, marks field.Values) ([]Region, error) {
	regions, err := session.RegionsOr(ctx, names)
	if err != nil {
		return nil, err
	}
	snapshots := view.AskServing(ctx, session, regions, func(region *view.Region) (s Snapshot, err error) {
		s.byRef = map[cloud.Ref]cloud.Object{}
		if s.Project, err = region.Project(ctx); err != nil {
			return s, err
		}
		for _, entry := range resources.Kinds {
			if cloud.Supports(session.Backend, entry.Kind()) {
				objects, err := entry.Visible(ctx, region)
				if err != nil && !kind.IsAbsent(err) {
					return Snapshot{}, err
				}
				slices.SortFunc(objects, byNameAndAge)
				s.Visible = append(s.Visible, objects...)
			}
		}
		for _, object := range s.Visible {
			s.byRef[cloud.RefOf(object)] = object
		}
		if s.Chosen = s.Visible; len(marks) > 0 {
			s.Chosen, err = datasource.Marked(ctx, resources.Kinds, region, marks)
		}
		s.Chosen = cloud.Where(s.Chosen, s.Own)
		return s, err
	})
	for _, region := range snapshots {
		if region.Err != nil && !cloud.Is(region.Err, cloud.NoAnswer) {
			return nil, region.Err
		}
	}
	return snapshots, nil
}

func byNameAndAge(a, b cloud.Object) int {
	return cmp.Or(strings.Compare(a.Base().Name.Value, b.Base().Name.Value), a.Base().Created.Compare(b.Base().Created), strings.Compare(a.Key(), b.Key()))
}

// Own reports whether the project owns the object, and the cloud manages neither it nor its parent.
func (s Snapshot) Own(object cloud.Object) bool {
	managed := func(o cloud.Object) bool { return resources.Of(o.Kind()).CloudOwned(o) }
	parent, found := s.Find(object.Parent())
	return object.Base().ProjectID == s.Project && !managed(object) && (!found || !managed(parent))
}

// Find is the visible object that a reference points to.
func (s Snapshot) Find(ref cloud.Ref) (cloud.Object, bool) {
	object, visible := s.byRef[ref]
	return object, visible
}
