package inprocess

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/testing/testbed"
)

func TestTheChecksRefuseWhatTheCLIsRefuse(t *testing.T) {
	s, err := schemaOf("resource", "holdfast_network.n")
	testbed.Must(t, err)
	a, b, unknown, null := cty.StringVal("a"), cty.StringVal("b"), cty.UnknownVal(cty.String), cty.NullVal(cty.String)
	for _, plan := range []struct {
		prior, config, planned cty.Value
		valid                  bool
	}{{null, a, a, true}, {b, a, b, true}, {null, null, b, true}, {null, a, b, false}, {null, a, unknown, false}, {null, unknown, a, false}} {
		testbed.Equal(t, "whether the plan is valid", s.attributes["name"].checkPlan(plan.prior, plan.config, plan.planned) == nil, plan.valid)
	}
	list := func(elements ...cty.Value) cty.Value { return cty.ListVal(elements) }
	testbed.Must(t, checkKept(list(a, unknown), list(a, b)))
	for _, actual := range []cty.Value{list(b, b), list(a), list(unknown, b), cty.NullVal(cty.List(cty.String))} {
		testbed.Equal(t, "whether the result is refused", checkKept(list(a, unknown), actual) != nil, true)
	}
}
