package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// Chart is a Mermaid flowchart with a box for each region.
type Chart struct {
	text    strings.Builder
	regions int
}

func (c *Chart) String() string { return "flowchart LR\n" + c.text.String() }

// Add draws a region's selected objects and what they are joined to, and says what did not answer there.
func (c *Chart) Add(region string, selection Selection, unanswered []string) {
	box := fmt.Sprint("r", c.regions)
	c.regions++
	fmt.Fprintf(&c.text, "  subgraph %s[\"%s\"]\n", box, escape(region))
	if len(unanswered) > 0 {
		fmt.Fprintf(&c.text, "    %sunknown[\"did not answer: %s\"]\n", box, strings.Join(cloud.Each(unanswered, escape), "<br>"))
	}
	if selection.Snapshot != nil {
		drawing{selection, &c.text, box + "n", map[cloud.Ref]string{}, map[[2]string]bool{}}.draw()
	}
	c.text.WriteString("  end\n")
}

type drawing struct {
	Selection
	chart  *strings.Builder
	prefix string
	nodes  map[cloud.Ref]string
	edges  map[[2]string]bool
}

func (d drawing) draw() {
	for _, object := range d.Objects() {
		if EntryOf(object).Nature().Role.HasMarks() {
			d.node(cloud.RefOf(object))
			for _, ref := range d.nearest(object) {
				d.edge(ref, cloud.RefOf(object))
			}
		}
	}
	for _, object := range d.Visible {
		if EntryOf(object).Nature().Role == kind.Attachment {
			for _, ref := range d.Uses(object) {
				if d.Has(object.Parent()) || d.Has(ref) {
					d.edge(object.Parent(), ref)
				}
			}
		}
	}
}

// nearest is what an object uses, also through the ports that the cloud made for it. It leaves out a parent
// that one of the others leads to anyway.
func (d drawing) nearest(object cloud.Object) []cloud.Ref {
	var refs []cloud.Ref
	for _, ref := range d.Uses(object) {
		if used, visible := d.Find(ref); visible && cloud.RefOf(d.Principal(used)) == cloud.RefOf(object) {
			refs = append(refs, d.Uses(used)...)
		} else {
			refs = append(refs, ref)
		}
	}
	return cloud.Where(refs, func(ref cloud.Ref) bool {
		return !slices.ContainsFunc(refs, func(other cloud.Ref) bool {
			child, visible := d.Find(other)
			return visible && child.Parent() == ref
		})
	})
}

func (d drawing) edge(from, to cloud.Ref) {
	if a, b := d.node(from), d.node(to); a != "" && b != "" && a != b && !d.edges[[2]string{a, b}] {
		d.edges[[2]string{a, b}] = true
		fmt.Fprintf(d.chart, "    %s --- %s\n", a, b)
	}
}

// node draws an object once, and gives its name in the chart, or "" if the project cannot see it.
func (d drawing) node(ref cloud.Ref) string {
	object, visible := d.Find(ref)
	if !visible {
		return ""
	}
	object = d.Principal(object)
	if ref = cloud.RefOf(object); d.nodes[ref] == "" {
		d.nodes[ref] = fmt.Sprint(d.prefix, len(d.nodes))
		lines := cloud.Where([]string{object.Kind().Noun(), object.Base().Name.Value, Detail(object)}, func(line string) bool { return line != "" })
		shape := cmp.Or(EntryOf(object).Nature().Shape, [2]string{"[", "]"})
		fmt.Fprintf(d.chart, "    %s%s\"%s\"%s\n", d.nodes[ref], shape[0], strings.Join(cloud.Each(lines, escape), "<br>"), shape[1])
	}
	return d.nodes[ref]
}

// escape turns whatever Mermaid or HTML could read as syntax into an entity.
func escape(text string) string {
	var escaped strings.Builder
	for _, letter := range text {
		if unicode.IsLetter(letter) || unicode.IsDigit(letter) || strings.ContainsRune(" ./:-", letter) {
			escaped.WriteRune(letter)
		} else {
			fmt.Fprintf(&escaped, "#%d;", letter)
		}
	}
	return escaped.String()
}
