// Package cleanup works out what deleting the selected objects takes and what must be spared, and deletes them.
package cleanup

import (
	"slices"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// Plan is for one region.
type Plan struct {
	// Delete has each object before those that it depends on.
	Delete []inventory.Remark
	Spared []inventory.Remark
	// Blockers are not ours to delete, and are in the way.
	Blockers []inventory.Remark

	selection inventory.Selection
	criteria  inventory.Criteria
	// goesWith has, for each object that the cloud deletes along with a selected one, that one.
	goesWith map[cloud.Ref]cloud.Ref
}

// Make plans the deletion of what the criteria select and no state holds. Of the workloads, only the
// permitted kinds are deleted.
func Make(s *inventory.Snapshot, criteria inventory.Criteria, holdings *inventory.Holdings, permitted []cloud.Kind) *Plan {
	p := &Plan{selection: inventory.Select(s, criteria, holdings.Has), criteria: criteria, goesWith: map[cloud.Ref]cloud.Ref{}}
	for _, object := range s.Visible {
		if holding, held := holdings.Holding(object); held && s.Own(object) && criteria.Why(object) != "" {
			p.Spared = append(p.Spared, inventory.Remark{Object: object, Reason: "the state holds it, in " + holding.String()})
		}
	}
	p.spareContainers()
	p.selection.Grow(p.selection.Joins)
	p.findWhatGoesAlong()
	p.findBlockers(permitted)
	p.order()
	return p
}

// takenAlong is what the cloud deletes with an object.
func (p *Plan) takenAlong(object cloud.Object) []cloud.Ref {
	refs := inventory.EntryOf(object).Children(object)
	for _, child := range p.selection.Below(cloud.RefOf(object)) {
		if role := inventory.EntryOf(child).Nature().Role; role == kind.Contained || role == kind.Part || p.selection.IsPlumbing(child) {
			refs = append(refs, cloud.RefOf(child))
		}
	}
	for _, ref := range p.selection.Uses(object) {
		if used, visible := p.selection.Find(ref); visible && ref != cloud.RefOf(object) && cloud.RefOf(p.selection.Principal(used)) == cloud.RefOf(object) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// spareContainers keeps an object with which the cloud would delete one that stays, such as an unmarked subnet.
func (p *Plan) spareContainers() {
	for _, object := range slices.Backward(p.selection.Objects()) {
		for _, ref := range p.takenAlong(object) {
			label := ref.Kind.Noun() + " " + ref.ID
			if child, visible := p.selection.Find(ref); visible {
				if label = cloud.Label(child); p.selection.Has(ref) || p.isIncidental(child) {
					continue
				}
			}
			delete(p.selection.Choices, cloud.RefOf(object))
			p.Spared = append(p.Spared, inventory.Remark{Object: object, Reason: "it would take " + label + " along"})
			break
		}
	}
}

// isIncidental reports an object that is nothing without the one that it goes with.
func (p *Plan) isIncidental(object cloud.Object) bool {
	entry := inventory.EntryOf(object)
	return entry.Nature().Role == kind.Part || entry.CloudOwned(object) || !p.selection.Own(object) && p.selection.HeldBy(object).ID != ""
}

// findWhatGoesAlong leaves the parts to the cloud. Only one that uses another of the objects is deleted by
// itself, as the rules of two groups that refer to each other are.
func (p *Plan) findWhatGoesAlong() {
	for _, object := range p.selection.Objects() {
		for _, ref := range p.takenAlong(object) {
			p.goesWith[ref] = cloud.RefOf(object)
		}
	}
	for _, object := range p.selection.Visible {
		if ref := cloud.RefOf(object); inventory.EntryOf(object).Nature().Role == kind.Part && p.selection.Has(object.Parent()) {
			delete(p.selection.Choices, ref)
			if slices.ContainsFunc(p.selection.Uses(object), func(used cloud.Ref) bool { return used != object.Parent() && p.selection.Has(used) }) {
				p.selection.Choices[ref] = inventory.Choice{Reason: "it is a part of " + p.label(object.Parent()), Via: object.Parent()}
			}
		}
	}
}

func (p *Plan) label(ref cloud.Ref) string {
	object, _ := p.selection.Find(ref)
	return cloud.Label(object)
}

// order puts each object after all that use it, or use something that goes with it.
func (p *Plan) order() {
	visited := map[cloud.Ref]bool{}
	var visit func(cloud.Object)
	visit = func(object cloud.Object) {
		ref := cloud.RefOf(object)
		if visited[ref] || !p.selection.Has(ref) {
			return
		}
		visited[ref] = true
		users := p.selection.Users(object)
		for _, along := range p.takenAlong(object) {
			if other, visible := p.selection.Find(along); visible {
				users = append(slices.Clip(users), p.selection.Users(other)...)
			}
		}
		for _, user := range slices.Backward(users) {
			visit(p.selection.Principal(user))
			visit(user)
		}
		p.Delete = append(p.Delete, inventory.Remark{Object: object, Reason: p.selection.Choices[ref].Reason})
	}
	for _, object := range slices.Backward(p.selection.Visible) {
		visit(object)
	}
}
