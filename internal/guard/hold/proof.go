package hold

import (
	"cmp"
	"context"
	"slices"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/presence"
	"terraform-provider-holdfast/internal/guard/stored"
	"terraform-provider-holdfast/internal/resources"
)

// hasAddress reports whether the guard can ask for the object itself. For the rest it has the provider's word.
func (t target) hasAddress() bool { return t.Ref.ID != "" && !t.Part }

// look asks for the object as Holdfast's own read does.
func (t target) look(ctx context.Context) error {
	if t.Known == nil {
		return t.site.See(ctx, t.Ref)
	}
	_, err := resources.Of(t.Ref.Kind).Fetch(ctx, t.site.Region, t.Known)
	return err
}

// verify has presence judge an object of the state. What stands in for recorded landmarks is sought only after a denial.
func (t target) verify(ctx context.Context, typeName string, look presence.Look) presence.Verdict {
	evidence := look(ctx)
	if evidence == nil {
		t.site.noteSighting(ctx)
		return presence.Verdict{State: presence.Present}
	}
	state, unreadable := t.site.run.state()
	instance := state.Holding(typeName, t.Object)
	recorded := presence.Recorded{Project: cmp.Or(t.Project, state.Project(instance)), Written: t.site.run.written}
	if presence.IsDenial(evidence) {
		var err error
		if recorded.Relatives, err = t.relatives(ctx, state, instance, recorded.Project); err != nil {
			evidence = err
		}
	}
	if !presence.IsDenial(evidence) { // an admin's credentials may see another project's object once the service is back
		return presence.Judge(ctx, t.site, presence.Recorded{}, func(context.Context) error { return evidence })
	}
	var witness presence.Witness = t.site
	if recorded.Project == "" { // any project has older objects
		witness = withOlderObject{witness, func(context.Context) error { return errDenied }}
	}
	verdict := presence.Judge(ctx, witness, recorded, look)
	if verdict.State == presence.Unverified && verdict.Reason.Reason == cloud.ReasonNoLandmark && unreadable == nil && !t.site.wasSighted() {
		t.site.MarkWrongDatabase(verdict.Reason)
	}
	return verdict
}

var errDenied = cloud.Fail(cloud.NotFound, "it is not found", "")

// withOlderObject replaces a witness's last resort.
type withOlderObject struct {
	presence.Witness
	see presence.Look
}

func (w withOlderObject) SeeOlderObject(ctx context.Context) error { return w.see(ctx) }

// relatives are certain to be in the object's database: the record that outlives it, its parent, and the
// state's other objects.
func (t target) relatives(ctx context.Context, state stored.State, instance stored.Instance, project string) (relatives []cloud.Ref, _ error) {
	if record, kept := cloud.RecordOf(t.Ref); kept && t.Ref.ID != "" {
		relatives = append(relatives, record)
	}
	if t.Part && cloud.IsUUID(t.Ref.ID) {
		relatives = append(relatives, t.Ref)
	} else if t.Known != nil && cloud.IsUUID(t.Known.Parent().ID) {
		relatives = append(relatives, t.Known.Parent())
	}
	own, err := t.site.database(ctx)
	if err != nil {
		return nil, err
	}
	if project == own.project {
		relatives = append(relatives, t.site.learnedLandmarks(own)...)
	}
	survivor, err := t.site.survivors.Get(ctx, instance.Provider+" "+project, func(ctx context.Context) (cloud.Ref, error) {
		return t.site.firstShown(ctx, cloud.Where(state.Instances, func(other stored.Instance) bool {
			// What a data source found may be public, and then shows the region but not the project.
			return project == own.project && (other.Data || state.Project(other) == project) || !other.Data && other.Provider == instance.Provider
		}))
	})
	if survivor.ID != "" {
		relatives = append(relatives, survivor)
	}
	return relatives, err
}

// firstShown is the first of the instances' objects and recorded landmarks that the service shows, if any.
func (s *site) firstShown(ctx context.Context, instances []stored.Instance) (cloud.Ref, error) {
	asked := map[cloud.Ref]bool{}
	for _, instance := range instances {
		for _, object := range cloud.Where(instance.Objects, s.holds) {
			record, _ := cloud.RecordOf(object.Ref)
			for _, ref := range append(slices.Clone(instance.Landmarks), object.Ref, record) {
				if asked[ref] || !cloud.IsUUID(ref.ID) { // a name, as a key pair has, may be in any database
					continue
				}
				asked[ref] = true
				if err := s.See(ctx, ref); err == nil {
					return ref, nil
				} else if cloud.Is(err, cloud.NoAnswer) {
					return cloud.Ref{}, err
				}
			}
		}
	}
	return cloud.Ref{}, nil
}

// holds reports whether the object belongs in this service and region.
func (s *site) holds(object stored.Object) bool {
	return object.Service == s.Name && cloud.SameRegion(cmp.Or(object.Region, s.session.Session.DefaultRegion, s.Region.Name), s.Region.Name)
}

// companion is a relative that one answer shows together with the object, if there is any. It shortens the proof of a delete.
func (t target) companion(ctx context.Context) cloud.Ref {
	if !t.hasAddress() || t.Known == nil {
		return cloud.Ref{}
	}
	own, _ := t.site.database(ctx) // without a sign-in there are no landmarks
	for _, relative := range append([]cloud.Ref{t.Known.Parent()}, t.site.learnedLandmarks(own)...) {
		if cloud.IsUUID(relative.ID) && t.site.SeeBeside(ctx, t.Ref, relative) == nil {
			return relative
		}
	}
	return cloud.Ref{}
}

// verifyDeleted has presence judge an object that the service showed just before the provider deleted it.
// The last object of a service with no landmarks leaves nothing to show, so there a good probe must do.
func (t target) verifyDeleted(ctx context.Context, companion cloud.Ref) presence.Verdict {
	look := t.look
	if !t.hasAddress() {
		look = func(context.Context) error { return errDenied }
	}
	own, _ := t.site.database(ctx) // Judge reports a sign-in that fails
	relatives := t.site.learnedLandmarks(own)
	if record, kept := cloud.RecordOf(t.Ref); kept {
		relatives = append(relatives, record)
	}
	return presence.Judge(ctx, withOlderObject{t.site, func(ctx context.Context) error {
		if len(t.site.learnedLandmarks(own)) > 0 {
			return errDenied
		}
		return t.site.probe(ctx, time.Now())
	}}, presence.Recorded{Relatives: relatives, Companion: companion}, look)
}
