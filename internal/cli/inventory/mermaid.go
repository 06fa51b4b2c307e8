package inventory

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-holdfast/internal/cloud"
)

// shapes are the brackets of the kinds that are drawn as nodes.
var shapes = map[cloud.Kind][2]string{
	cloud.KindNetwork: {"[[", "]]"}, cloud.KindSubnet: {"[", "]"}, cloud.KindRouter: {"{{", "}}"},
	cloud.KindPort: {"(", ")"}, cloud.KindFloatingIP: {"([", "])"}, cloud.KindSecurityGroup: {"[/", "/]"},
}

// Mermaid is a flowchart with a box for each region.
func Mermaid(regions []Region) string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	for i, region := range regions {
		fmt.Fprintf(&chart, "  subgraph r%d[\"%s\"]\n", i, escape(region.Region.Name))
		if region.Err != nil {
			fmt.Fprintf(&chart, "    r%dunknown[\"did not answer: %s\"]\n", i, escape(cloud.Evidence(region.Err).Cause))
		}
		d := drawing{chart: &chart, snapshot: region.Value, prefix: fmt.Sprintf("r%dn", i), nodes: map[cloud.Ref]string{}}
		d.draw()
		chart.WriteString("  end\n")
	}
	return chart.String()
}

type drawing struct {
	chart    *strings.Builder
	snapshot Snapshot
	prefix   string
	nodes    map[cloud.Ref]string
}

func (d drawing) draw() {
	for _, object := range d.snapshot.Chosen {
		if _, drawn := shapes[object.Kind()]; !drawn {
			continue
		}
		d.node(cloud.RefOf(object))
		links := Links(object)
		onSubnet := slices.ContainsFunc(links, func(ref cloud.Ref) bool { return ref.Kind == cloud.KindSubnet })
		for _, ref := range slices.Compact(links) {
			if ref.Kind != cloud.KindNetwork || !onSubnet { // the subnet leads there anyway
				d.edge(ref, cloud.RefOf(object))
			}
		}
	}
	for _, object := range d.snapshot.Visible {
		if links := Links(object); object.Kind() == cloud.KindInterface && (d.nodes[links[0]] != "" || d.nodes[links[1]] != "") {
			d.edge(links[0], links[1])
		}
	}
}

func (d drawing) edge(from, to cloud.Ref) {
	if a, b := d.node(from), d.node(to); a != "" && b != "" {
		fmt.Fprintf(d.chart, "    %s --- %s\n", a, b)
	}
}

// node draws an object once, and gives its name in the chart, or "" if the project cannot see it.
func (d drawing) node(ref cloud.Ref) string {
	if object, visible := d.snapshot.Find(ref); visible && d.nodes[ref] == "" {
		d.nodes[ref] = fmt.Sprint(d.prefix, len(d.nodes))
		lines := cloud.Where([]string{object.Kind().Noun(), object.Base().Name.Value, Detail(object)}, func(line string) bool { return line != "" })
		fmt.Fprintf(d.chart, "    %s%s\"%s\"%s\n", d.nodes[ref], shapes[ref.Kind][0], strings.Join(cloud.Each(lines, escape), "<br>"), shapes[ref.Kind][1])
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
