package field_test

import (
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/engine/field"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestEachSyntaxHasOneCanonicalSpelling(t *testing.T) {
	for _, c := range []struct {
		syntax                    field.Syntax
		typed, canonical, refused string
	}{
		{field.UUID, "3F2B8C1E-5D4A-4F6B-9C7D-0E1F2A3B4C5D", "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d", "web"},
		{field.VRackID, "PN-48275_12", "pn-48275_12", "pn-"},
		{field.Address, "2001:DB8:0:0::1", "2001:db8::1", "10.0.0.256"},
		{field.CIDR, "10.0.0.9/24", "10.0.0.0/24", "10.0.0.0"},
		{field.MAC, "FA-16-3E-00-11-22", "fa:16:3e:00:11:22", "fa:16"},
		{field.OneOf("ingress", "IPv6"), "ipv6", "IPv6", "six"},
		{field.Either(field.Address, field.CIDR), "10.0.0.9/8", "10.0.0.0/8", "ten"},
		{field.Prose, strings.Repeat("é", 255), strings.Repeat("é", 255), strings.Repeat("e", 256)},
		{field.Tag, "Team=Net", "Team=Net", "a,b"},
	} {
		codec := field.Text(c.syntax)
		Must(t, codec.Type.Check(field.String(c.typed)))
		Equal(t, c.typed, codec.Decode(field.String(c.typed)), c.canonical)
		Equal(t, "whether both are the same", codec.Type.Same(field.String(c.typed), field.String(c.canonical)), true)
		Equal(t, "whether "+c.refused+" is refused", codec.Type.Check(field.String(c.refused)) != nil, true)
	}
}

func TestOrderCountsInListsAlone(t *testing.T) {
	for _, c := range []struct {
		want, have    []string
		asList, asSet bool
	}{
		{[]string{"::1", "::2"}, []string{"0::1", "::2"}, true, true},
		{[]string{"::1", "::2"}, []string{"::2", "::1"}, false, true},
		{[]string{"::1"}, []string{"::1", "::2"}, false, false},
		{nil, []string{"::1"}, false, false},
	} {
		list, set := field.List(field.Address), field.Set(field.Address)
		Equal(t, "as lists", list.Type.Same(list.Encode(c.want), list.Encode(c.have)), c.asList)
		Equal(t, "as sets", set.Type.Same(set.Encode(c.want), set.Encode(c.have)), c.asSet)
	}
}

func TestOnlyAllowedElementsMayBeExtra(t *testing.T) {
	set := field.AllowExtra(field.Set(field.Address), func(address string) bool { return strings.Contains(address, ":") })
	want := set.Encode([]string{"10.0.0.1"})
	Equal(t, "with an allowed one", set.Type.Same(want, set.Encode([]string{"10.0.0.1", "::1"})), true)
	Equal(t, "with another", set.Type.Same(want, set.Encode([]string{"10.0.0.1", "10.0.0.2"})), false)
	Equal(t, "without the wanted one", set.Type.Same(want, set.Encode([]string{"::1"})), false)
}
