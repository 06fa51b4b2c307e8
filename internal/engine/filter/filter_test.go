package filter_test

import (
	"fmt"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/filter"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources/router"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func tags(list ...string) field.Values { return field.Values{kind.Tags: kind.TagSet.Encode(list)} }

func TestWhatEachPartOfAFilterMatches(t *testing.T) {
	inprocess.Fake(t, fakecloud.Options{Regions: []string{GRA}}, func(t *testing.T, c *inprocess.Cloud) {
		hand, region := c.Hand(GRA), c.Connect().Session.Region(GRA)
		for name, tags := range map[string]string{"": "", "web-a": `"a"`, "web-ab": `"a", "b"`, "Web-c": `"c"`} {
			hand.Tag("routers/"+hand.Create("routers", `"name": %q`, name).ID(), tags)
		}
		both := kind.TagSet.Encode([]string{"a", "b"})
		for _, f := range []struct {
			filter field.Values
			want   []string
		}{
			{tags("a", "b"), []string{"web-ab"}},
			{field.Values{"tags_any": both}, []string{"web-a", "web-ab"}},
			{field.Values{"not_tags": both}, []string{"", "Web-c", "web-a"}},
			{field.Values{"not_tags_any": both}, []string{"", "Web-c"}},
			{field.Values{filter.Prefix: field.String("web-"), "not_tags": both}, []string{"web-a"}},
			{field.Values{"name": field.String("")}, []string{""}},
			{field.Values{"name": field.String("web-c")}, nil},
		} {
			found, err := filter.All(t.Context(), router.Kind, region, f.filter)
			Must(t, err)
			Equal(t, "names", cloud.Each(found, func(r cloud.Router) string { return r.Name.Value }), f.want)
		}
		_, err := filter.One(t.Context(), router.Kind, region, tags("a"))
		Contains(t, err.Error(), "several matches")
	})
}

func TestNoMatchIsBelievedOnlyOfAServiceThatCanTell(t *testing.T) {
	inprocess.OVH(t, func(t *testing.T, c *inprocess.Cloud) {
		c.Hand(GRA).Create("routers", "")
		_, err := filter.All(t.Context(), router.Kind, c.Connect().Session.Region(GRA), tags("a"))
		Equal(t, "whether an API without tags says so", cloud.Is(err, cloud.Unsupported), true)

		c.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.EmptyNeutron})
		_, err = filter.All(t.Context(), router.Kind, c.Through(false).Connect().Session.Region(GRA), tags("a"))
		Equal(t, "whether an empty database is no answer", cloud.Is(err, cloud.NoAnswer), true)
	})
}

func TestAFilterMustSaySomething(t *testing.T) {
	attributes := filter.Attributes(router.Kind)
	validate := func(values field.Values) error {
		return filter.Validate(attributes, values.Join(field.ObjectType(attributes)))
	}
	for _, empty := range []field.Values{{}, tags(), {filter.Prefix: field.String("")}} {
		Contains(t, fmt.Sprint(validate(empty)), "The filter is empty")
	}
	Must(t, validate(field.Values{"name": field.String("")}))
	Must(t, validate(field.Values{kind.Tags: kind.TagSet.Type.Unknown()}))
}
