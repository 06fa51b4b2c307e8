package lifecycle

import (
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/testing/testbed"
)

func TestRetaggingLeavesOthersTags(t *testing.T) {
	for _, c := range []struct{ current, old, wanted, result string }{
		{"a x", "a", "b", "b x"},
		{"a x", "", "a", "a x"},
		{"x", "a", "a", "a x"},
		{"Team x", "", "team", "team x"},
		{"a b", "a b", "", ""},
	} {
		testbed.Equal(t, "tags", retag(strings.Fields(c.current), strings.Fields(c.old), strings.Fields(c.wanted)), strings.Fields(c.result))
	}
}

func TestThePlannedNameCarriesThePrefix(t *testing.T) {
	named := func(name, full string) field.Values {
		return field.Values{"name": field.String(name), "full_name": field.String(full)}
	}
	web := field.Values{"name": field.String("web")}
	for _, c := range []struct {
		story         string
		config, prior field.Values
		configured    []string
		planned       string
	}{
		{"a create", web, nil, nil, "p-web"},
		{"a create with no name", nil, nil, nil, "p-"},
		{"no change", web, named("web", "p-web"), nil, ""},
		{"an import without the prefix", nil, named("web", "web"), nil, "p-web"},
		{"a name that was never configured", nil, named("web", "p-web"), nil, ""},
		{"a name that was taken out", nil, named("web", "p-web"), []string{"name"}, "p-"},
	} {
		planned := field.Values{}
		testbed.Must(t, planLabel(kind.Named, kind.Defaults{Prefix: "p-"}, record{Configured: c.configured}, c.config, c.prior, planned))
		testbed.Equal(t, c.story, planned.Text("full_name"), c.planned)
	}
}
