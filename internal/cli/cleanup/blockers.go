package cleanup

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cli/inventory"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// goes reports whether the object is gone after the cleanup.
func (p *Plan) goes(ref cloud.Ref) bool {
	_, along := p.goesWith[ref]
	return along || p.selection.Has(ref)
}

func (p *Plan) findBlockers(permitted []cloud.Kind) {
	named := map[cloud.Ref]bool{}
	for _, object := range slices.Backward(p.selection.Visible) {
		principal := p.selection.Principal(object)
		if reason := p.whyInTheWay(object, permitted); reason != "" && !named[cloud.RefOf(principal)] {
			named[cloud.RefOf(principal)], p.Blockers = true, append(p.Blockers, inventory.Remark{Object: principal, Reason: reason})
		}
	}
}

// whyInTheWay is "" unless the object keeps another from being deleted, would lose by that, or may not be deleted.
func (p *Plan) whyInTheWay(object cloud.Object, permitted []cloud.Kind) string {
	s, ref := p.selection, cloud.RefOf(object)
	switch holder := s.HeldBy(object); {
	case s.Has(ref) && inventory.IsWorkload(object) && !slices.Contains(permitted, ref.Kind):
		return "only --with " + Flag(ref.Kind) + " deletes it"
	case s.HolderUnchecked(object) && (s.Has(ref) && len(s.Gaps) > 0 || !p.goes(ref) && slices.ContainsFunc(s.Uses(object), p.goes)):
		return fmt.Sprintf("it belongs to %s %s, which could not be checked", holder.Kind.Noun(), holder.ID)
	case p.goes(ref) || s.IsPlumbing(object) || inventory.EntryOf(object).Nature().Role == kind.Restatement:
		return ""
	}
	for _, used := range s.Uses(object) {
		if _, visible := s.Find(used); visible && p.goes(used) {
			return "it uses " + p.label(used)
		}
	}
	return ""
}

// Flag is how --with names a kind.
func Flag(of cloud.Kind) string { return strings.ReplaceAll(string(of.Plural()), "_", "-") }
