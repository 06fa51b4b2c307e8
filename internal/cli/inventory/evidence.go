package inventory

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources"
)

// evidence decides whether one service's lists can be believed. Any one of them may have come from another
// database, so each must agree with the landmarks and with what the other objects say of it.
type evidence struct {
	*Snapshot
	service   *view.Service
	kinds     []resources.Entry
	landmarks []cloud.Ref
}

// samples is how many objects that are named but not listed are asked for, of each kind. Most are hidden from
// the project, like the subnets of an external network.
const samples = 3

func contradiction(format string, args ...any) error {
	return cloud.Fail(cloud.NoAnswer, "its lists contradict each other", format, args...).For(cloud.ReasonContradiction)
}

// check asks again for a list that nothing vouches for, such as an empty one, as often as repeats says.
func (e evidence) check(ctx context.Context, repeats int) error {
	for _, landmark := range e.landmarks {
		if e.lacks(landmark) {
			return contradiction("It does not list the landmark %s %s.", landmark.Kind.Noun(), landmark.ID)
		}
	}
	anchored := e.anchored()
	if err := cmp.Or(e.checkFamilies(anchored), e.checkMentions(ctx)); err != nil {
		return err
	}
	for _, entry := range e.kinds {
		if _, listed := e.lists[entry.Kind()]; listed && !anchored[entry.Kind()] {
			if err := e.repeat(ctx, entry, repeats); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacks reports an object that is missing from one of the lists under examination.
func (e evidence) lacks(ref cloud.Ref) bool {
	_, found := e.Find(ref)
	_, listed := e.lists[ref.Kind]
	return !found && listed && ref.ID != "" && slices.Contains(e.kinds, entries[ref.Kind])
}

func (e evidence) mentions(object cloud.Object) []cloud.Ref {
	return slices.Concat(e.Uses(object), EntryOf(object).Children(object), []cloud.Ref{e.HeldBy(object)})
}

// anchored are the kinds whose lists hold a landmark, were believed before, or share a UUID with such a list.
func (e evidence) anchored() map[cloud.Kind]bool {
	anchored, ties := map[cloud.Kind]bool{}, map[[2]cloud.Kind]bool{}
	for of := range e.lists {
		anchored[of] = !slices.Contains(e.kinds, entries[of]) || slices.ContainsFunc(e.landmarks, func(landmark cloud.Ref) bool { return landmark.Kind == of })
	}
	for _, object := range e.Visible {
		for _, ref := range e.mentions(object) {
			if _, found := e.Find(ref); found {
				ties[[2]cloud.Kind{object.Kind(), ref.Kind}] = true
			}
		}
	}
	for range e.kinds {
		for tie := range ties {
			if anchored[tie[0]] || anchored[tie[1]] {
				anchored[tie[0]], anchored[tie[1]] = true, true
			}
		}
	}
	return anchored
}

// checkFamilies finds a list of children that fits none of the parents.
func (e evidence) checkFamilies(anchored map[cloud.Kind]bool) error {
	for _, object := range e.Visible {
		if object.Base().ProjectID != e.Project {
			continue
		}
		if !anchored[object.Kind()] && e.lacks(object.Parent()) {
			return e.unlisted(object, object.Parent())
		}
		for _, child := range EntryOf(object).Children(object) {
			if !anchored[child.Kind] && e.lacks(child) {
				return e.unlisted(object, child)
			}
		}
	}
	return nil
}

// checkMentions finds an object that another one names, that a list lacks, and that the service shows all the same.
func (e evidence) checkMentions(ctx context.Context) error {
	asked := map[cloud.Kind][]string{}
	for _, object := range e.Visible {
		for _, ref := range e.mentions(object) {
			enough := len(asked[ref.Kind]) >= samples && ref != e.HeldBy(object) // a live server's port must never pass for an orphan
			if !e.lacks(ref) || object.Base().ProjectID != e.Project || enough || slices.Contains(asked[ref.Kind], ref.ID) {
				continue
			}
			asked[ref.Kind] = append(asked[ref.Kind], ref.ID)
			if err := e.service.See(ctx, ref); err == nil {
				return e.unlisted(object, ref)
			} else if cloud.Is(err, cloud.NoAnswer) {
				return err
			}
		}
	}
	return nil
}

func (evidence) unlisted(object cloud.Object, named cloud.Ref) error {
	return contradiction("It does not list %s %s, which %s names.", named.Kind.Noun(), named.ID, cloud.Label(object))
}

func (e evidence) repeat(ctx context.Context, entry resources.Entry, times int) error {
	for range times {
		again, err := list(cloud.OnOwnConnection(ctx), e.Region, entry)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(again, e.lists[entry.Kind()], func(a, b resources.Listed) bool { return a.Object.Key() == b.Object.Key() }) {
			return contradiction("Two of its lists of %s differ.", entry.Kind().Plural().Noun())
		}
	}
	return nil
}
