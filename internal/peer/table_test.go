package peer

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/testbed"
)

var update = flag.Bool("update", false, "rewrite the table in the docs")

const tableFile = "../../templates/guides/equivalents.md.tmpl"

const tableIntroduction = `---
page_title: "The official providers' types in Holdfast"
---

# The official providers' types in Holdfast

These tables are generated from the descriptors that ` + "`holdfast migrate` and `moved`" + ` blocks use. See
[Switch from another provider](switch.md) for the steps. A resource that sets or reads an attribute for which Holdfast
has nothing stays with its provider.

The OpenStack provider's types for administrators have no counterpart: BGP speakers and peers, and quotas. Nor have the
OVH provider's data sources.
`

func TestTheTableInTheDocsIsCurrent(t *testing.T) {
	text := tableIntroduction
	for _, descriptor := range cloud.Where(types, Type.Migrates) {
		text += section(descriptor)
		if other := descriptor.Otherwise; other != nil {
			text += otherwise(descriptor, *other)
		}
	}
	if *update {
		testbed.Must(t, os.WriteFile(tableFile, []byte(text), 0o600))
	}
	current, err := os.ReadFile(tableFile)
	testbed.Must(t, err)
	testbed.Equal(t, "the table, which `go test ./internal/peer -update` rewrites", string(current), text)
}

// otherwise describes the second variant of a type. If it is of the same kind, only the rows that differ are given.
func otherwise(first, second Type) string {
	if first.Kind != second.Kind {
		return section(second)
	}
	said := strings.SplitAfter(section(first), "\n")
	rows := cloud.Where(strings.SplitAfter(section(second), "\n"), func(row string) bool { return !slices.Contains(said, row) })
	return "\nWith other values, or none, these rows apply instead.\n\n| Attribute | In Holdfast |\n|---|---|\n" + strings.Join(rows, "")
}

func section(t Type) string {
	title, target := "Resource", "`"+t.Target()+"`"
	switch {
	case t.Data:
		title = "Data source"
	case t.Part:
		target = "a part of " + target
	case t.Split != nil:
		target = "one " + target + " for each element of `" + t.Split.Argument + "`"
	}
	var same, lacking, rows []string
	seen := map[string]bool{"": true}
	for _, part := range append([]Type{t}, t.Companions...) {
		if part.Kind != t.Kind {
			target += " and `" + part.Target() + "`"
		}
		for _, row := range part.Attributes {
			if seen[row.Name] {
				continue
			}
			seen[row.Name] = true
			switch name, ours := "`"+row.Name+"`", counterpartOf(part, row); {
			case part.Kind != t.Kind && ours != "":
				rows = append(rows, fmt.Sprintf("| %s | %s of the %s |\n", name, ours, part.Kind.Noun()))
			case ours == name:
				same = append(same, name)
			case ours == "":
				lacking = append(lacking, name)
			default:
				rows = append(rows, fmt.Sprintf("| %s | %s |\n", name, ours))
			}
		}
	}
	for i, names := range [][]string{same, lacking} {
		if slices.Sort(names); len(names) > 0 {
			rows = append(rows, fmt.Sprintf("| %s | %s |\n", strings.Join(names, ", "), []string{"The same", "Nothing"}[i]))
		}
	}
	return fmt.Sprintf("\n## %s `%s`\n\nIt becomes %s.\n\n| Attribute | In Holdfast |\n|---|---|\n%s", title, t.Name, target, strings.Join(rows, ""))
}

// counterpartOf is a row's cell, or "" if Holdfast has nothing for it.
func counterpartOf(t Type, row Attribute) string {
	_, isArgument := t.Argument(row)
	result, isResult := t.Result(row)
	result = "`" + strings.NewReplacer(Configured, "the configured value", "{}.", "", "{}", "this").Replace(result) + "`"
	switch name := "`" + row.Target() + "`"; {
	case row.Name == ovhProject:
		return "`project_id` in the provider block"
	case row.Implied != nil:
		return "Not needed if it is " + "`" + strings.Join(row.Implied, "` or `") + "`" + ": " + row.Needless
	case row.Needless != "":
		return "Not needed: " + row.Needless
	case t.Part && row.Ours == "id":
		return "The " + t.Kind.Noun() + " whose block it goes into"
	case isArgument && row.WhenTrue != "":
		return "`" + row.Target() + " = " + row.WhenTrue + "`"
	case isArgument && t.Data && row.Name != t.RegionAttribute:
		return "`filter." + row.Target() + "`"
	case isArgument:
		return name
	case isResult && row.Target() != "project_id":
		return result
	case isResult:
		return result + ", which can only be read"
	}
	return ""
}
