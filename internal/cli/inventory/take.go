package inventory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// Region is a snapshot, or the reason why there is none.
type Region = view.Answer[*Snapshot]

// Take snapshots the regions, with the given kinds of workloads. It fails for anything but an outage.
func Take(ctx context.Context, session *view.Session, regions []*view.Region, workloads []resources.Entry) ([]Region, error) {
	snapshots := view.AskServing(ctx, session, regions, func(region *view.Region) (*Snapshot, error) {
		project, err := region.Project(ctx)
		if err != nil {
			return nil, err
		}
		s := &Snapshot{Region: region, Project: project, lists: map[cloud.Kind][]resources.Listed{}}
		if err := s.add(ctx, resources.Kinds); err != nil {
			return nil, err
		}
		for _, entry := range workloads {
			if err := s.addWorkload(ctx, entry); err != nil {
				s.Gaps = append(s.Gaps, Gap{entry.Service(), err})
			}
		}
		return s, nil
	})
	for _, region := range snapshots {
		if region.Err != nil && !cloud.Is(region.Err, cloud.NoAnswer, cloud.NotReady) {
			return nil, region.Err
		}
	}
	return snapshots, ctx.Err()
}

// addWorkload believes that the region has no such service only if no object says that it is plugged into one.
func (s *Snapshot) addWorkload(ctx context.Context, entry resources.Entry) error {
	if !cloud.Supports(s.Region.Session.Backend, entry.Kind()) {
		return nil
	}
	err := s.add(ctx, []resources.Entry{entry})
	if cloud.HasReason(err, cloud.ReasonNotInCatalog) && !slices.ContainsFunc(s.Visible, func(object cloud.Object) bool { return s.HeldBy(object).Kind == entry.Kind() }) {
		return nil
	}
	return err
}

// attempts is how often a service's lists are read until they agree. Other writers make them differ for a moment.
const attempts = 3

// add reads the lists of one service. If it fails, the snapshot stays as it was.
func (s *Snapshot) add(ctx context.Context, kinds []resources.Entry) (err error) {
	service := s.Region.Service(kinds[0].Service())
	landmarks, err := service.Landmarks(ctx)
	if err != nil {
		return err
	}
	for attempt := range attempts {
		if err = s.read(ctx, kinds); err == nil {
			// A service that has contradicted itself has to repeat itself more often.
			err = evidence{s, service, kinds, landmarks}.check(ctx, 1+3*attempt)
		}
		if !cloud.HasReason(err, cloud.ReasonContradiction) {
			break
		}
		ctx = cloud.OnOwnConnection(ctx)
	}
	if err != nil {
		for _, entry := range kinds {
			delete(s.lists, entry.Kind())
		}
		s.index()
	}
	return err
}

func (s *Snapshot) read(ctx context.Context, kinds []resources.Entry) error {
	for _, entry := range kinds {
		objects, err := list(ctx, s.Region, entry)
		if kind.IsAbsent(err) || !cloud.Supports(s.Region.Session.Backend, entry.Kind()) {
			continue
		} else if err != nil {
			return err
		}
		s.lists[entry.Kind()] = objects
	}
	s.index()
	return nil
}

func list(ctx context.Context, region *view.Region, entry resources.Entry) ([]resources.Listed, error) {
	objects, err := entry.List(ctx, region)
	slices.SortFunc(objects, func(x, y resources.Listed) int {
		a, b := x.Object, y.Object
		return cmp.Or(strings.Compare(a.Base().Name.Value, b.Base().Name.Value), a.Base().Created.Compare(b.Base().Created), strings.Compare(a.Key(), b.Key()))
	})
	return objects, err
}
