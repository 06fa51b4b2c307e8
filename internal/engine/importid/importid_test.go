package importid

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
)

const (
	uuid    = "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"
	project = "0123456789abcdef0123456789abcdef"
)

var accepted = []struct {
	text, project, region string
	parts                 []Part
	want                  []string
}{
	{" " + strings.ToUpper(uuid) + "\r\n", "", "", []Part{UUID}, []string{uuid}},
	{"gra11 / " + uuid, "", "gra11", []Part{UUID}, []string{uuid}},
	{"web", "", "", []Part{Text}, []string{"web"}},
	{project + "/web", project, "", []Part{Text}, []string{"web"}},
	{"GRA11/a/b c", "", "GRA11", []Part{Text}, []string{"a/b c"}},
	{"GRA11/a/b/2001:DB8:0::/64", "", "GRA11", []Part{Text, CIDR}, []string{"a/b", "2001:db8::/64"}},
	{strings.ToUpper(project) + "/PN-1_12/" + uuid, project, "", []Part{VRack, UUID}, []string{"pn-1_12", uuid}},
	{project + "/GRA11/" + uuid + "/" + uuid, project, "GRA11", []Part{Text, UUID}, []string{uuid, uuid}},
	{project + "/192.0.2.7", project, "", []Part{Address}, []string{"192.0.2.7"}},
	{uuid + "-route-::/0-fe80::1", "", "", []Part{Text, CIDR, Address}, []string{uuid, "::/0", "fe80::1"}},
}

func TestParse(t *testing.T) {
	for _, c := range accepted {
		id, err := Parse(c.text)
		if got, _ := id.Match(c.parts...); err != nil || id.Project != c.project || id.Region != c.region || !slices.Equal(got, c.want) {
			t.Errorf("%q: got %+v with parts %q and error %v", c.text, id, got, err)
		}
	}
	for _, text := range []string{"", "GRA11/", "/" + uuid, project + "/"} {
		if id, err := Parse(text); err == nil {
			t.Errorf("%q: accepted as %+v", text, id)
		}
	}
}

// Whatever is accepted names a place unambiguously, and reads the same when it is written out again.
func FuzzParse(f *testing.F) {
	for _, c := range accepted {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := Parse(text)
		if err != nil {
			return
		}
		if id.Path == "" || strings.Contains(id.Region, "/") || id.Project != "" && !cloud.IsProjectID(id.Project) {
			t.Fatalf("%q gives %+v", text, id)
		}
		for _, c := range accepted {
			if values, ok := id.Match(c.parts...); ok {
				if again, _ := (ID{Path: strings.Join(values, "/")}).Match(c.parts...); !slices.Equal(again, values) {
					t.Fatalf("%q gives %q, and that gives %q", text, values, again)
				}
			}
		}
	})
}
