package neighbours

import "testing"

func TestCatalogURLsOfAnyVersionLeadToOurs(t *testing.T) {
	const project = "0123456789abcdef0123456789abcdef"
	nova, cinder := dialect{version: "v2.1"}, dialect{version: "v3", scoped: true}
	for _, c := range []struct {
		dialect
		listed, want string
	}{
		{nova, "https://a.invalid:8774", "https://a.invalid:8774/v2.1/"},
		{nova, "https://a.invalid/compute/v2.1/", "https://a.invalid/compute/v2.1/"},
		{nova, "https://a.invalid/v2/" + project, "https://a.invalid/v2.1/" + project + "/"},
		{nova, "https://v1.a.invalid/vpc", "https://v1.a.invalid/vpc/v2.1/"},
		{cinder, "https://a.invalid/volume/v3", "https://a.invalid/volume/v3/" + project + "/"},
		{cinder, "https://a.invalid/v2/" + project + "/", "https://a.invalid/v3/" + project + "/"},
	} {
		if got := c.root(c.listed, project); got != c.want {
			t.Errorf("%s leads to %s, not %s", c.listed, got, c.want)
		}
	}
}
