package migrate

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/peer"
)

// convert rewrites the blocks of the module's resources that migrate. Parts go first, into their owners.
func (mod *module) convert() {
	parts := mod.foldParts()
	for _, r := range mod.migrating() {
		for i, b := range r.definition {
			if i > 0 {
				r.convert(b, folded{})
			} else if !r.peer.Part {
				r.convert(b, parts[r])
			}
		}
	}
}

func (r *resource) convert(b block, parts folded) {
	source := &reader{resource: r, block: b, taken: map[string]bool{}}
	renameProvider(b)
	assignments := gather(source.translate(r.peer, ""))
	companions := cloud.Each(r.peer.Companions, source.companion)
	source.checkAllTaken()
	if r.peer.Data {
		assignments = source.asFilter(assignments)
	}
	if parts.argument != "" {
		assignments = append(assignments, assignment{Member: hclgen.Member{Name: parts.argument, Expression: parts.list.String()}})
	}
	b.file.replace(b.LabelRanges[0], hclgen.Quote(r.peer.Target()))
	source.place(assignments)
	source.convertTimeouts()
	source.convertIgnoredChanges()
	b.file.appendTo(b.Block, append(b.file.lostComments(b.Range(), b.file.text(b.Range())+strings.Join(companions, "")), parts.comments...)...)
	b.file.replace(b.Range(), b.file.text(b.Range())+strings.Join(companions, ""))
	b.file.format(b.Block)
}

func (a assignment) String() string { return a.Name + " = " + a.Expression }

// place writes each assignment where the peer's argument or block stood, and the rest at the end.
func (r *reader) place(assignments []assignment) {
	f, placed := r.block.file, map[string]bool{}
	lines := func(from string) []string {
		return cloud.Each(cloud.Where(assignments, func(a assignment) bool { return a.from == from }), assignment.String)
	}
	put := func(name string, at hcl.Range) {
		if len(lines(name)) > 1 {
			f.unfold(r.block.Block)
		}
		if text := strings.Join(lines(name), "\n"); text != "" && !placed[name] {
			f.replace(at, text)
		} else if !isMeta(name) {
			f.remove(at)
		}
		placed[name] = true
	}
	for _, attribute := range attributesOf(r.block.Body) {
		put(attribute.Name, attribute.SrcRange)
	}
	for _, b := range r.block.Body.Blocks {
		put(blockName(b), b.Range())
	}
	f.appendTo(r.block.Block, cloud.Each(cloud.Where(assignments, func(a assignment) bool { return !placed[a.from] }), assignment.String)...)
}

// asFilter puts a data source's arguments into its filter.
func (r *reader) asFilter(assignments []assignment) []assignment {
	filters := cloud.Where(assignments, func(a assignment) bool { return a.Name != kind.Region })
	if len(filters) == 0 {
		r.resource.stay(r.block.DefRange(), "it has no filter, and Holdfast's data sources need one")
		return nil
	}
	lines := strings.Join(cloud.Each(filters, assignment.String), "\n")
	assignments = append(cloud.Where(assignments, func(a assignment) bool { return a.Name == kind.Region }),
		assignment{hclgen.Member{Name: filter.Name, Expression: "{\n" + lines + "\n}"}, filters[0].from})
	if r.resource.peer.Plural {
		assignments = append(assignments, assignment{Member: hclgen.Member{Name: "allow_empty", Expression: "true"}})
	}
	return assignments
}

// companion is the block of a resource that the peer kept inside this one. It has the same name, and repeats as
// this one does.
func (r *reader) companion(target peer.Type) string {
	if target.Split != nil && r.block.argument(target.Split.Argument).text == "" {
		return ""
	}
	var lines []string
	self := r.resource.address()
	for _, name := range []string{"count", "for_each", "provider"} {
		if value := r.block.argument(name); value.text != "" {
			lines, self = append(lines, name+" = "+value.text), self+instanceKeys[name]
		}
	}
	lines = append(lines, cloud.Each(gather(r.translate(target, self)), assignment.String)...)
	return "\n\nresource " + hclgen.Quote(target.Target()) + " " + hclgen.Quote(r.resource.name) + " {\n" + strings.Join(lines, "\n") + "\n}"
}

// instanceKeys pick the instance that goes with the current one, of a resource that repeats in the same way.
var instanceKeys = map[string]string{"count": "[count.index]", "for_each": "[each.key]"}
