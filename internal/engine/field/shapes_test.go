package field

import (
	"fmt"
	"maps"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
)

var (
	addresses = Map(Address)
	hop       = Object(
		Plain("destination", Text(CIDR), func(h *cloud.Hop) *string { return &h.Destination }, Required, ""),
		Plain("next_hop", Text(Address), func(h *cloud.Hop) *string { return &h.NextHop }, 0, ""),
	)
)

func entries(values Values) tftypes.Value {
	return tftypes.NewValue(addresses.Type.Terraform(), map[string]tftypes.Value(values))
}

func hopTo(destination, nextHop string) tftypes.Value {
	return hop.Encode(cloud.Hop{Destination: destination, NextHop: nextHop})
}

func TestMapsAndObjectsDecodeToTheCanonicalSpelling(t *testing.T) {
	if got := addresses.Decode(addresses.Encode(map[string]string{"A": "2001:DB8::01"})); !maps.Equal(got, map[string]string{"A": "2001:db8::1"}) {
		t.Errorf("the map is %v", got)
	}
	if got := hop.Decode(hopTo("10.0.0.7/24", "")); got != (cloud.Hop{Destination: "10.0.0.0/24"}) {
		t.Errorf("the object is %v", got)
	}
}

func TestWhichMapsAndObjectsAreTheSame(t *testing.T) {
	one := entries(Values{"a": String("::1")})
	for name, c := range map[string]struct {
		of         Type
		want, have tftypes.Value
		same       bool
	}{
		"another spelling":       {addresses.Type, one, entries(Values{"a": String("0::01")}), true},
		"another value":          {addresses.Type, one, entries(Values{"a": String("::2")}), false},
		"a key in another case":  {addresses.Type, one, entries(Values{"A": String("::1")}), false},
		"a further key":          {addresses.Type, addresses.Type.Empty(), one, false},
		"empty and null":         {addresses.Type, addresses.Type.Empty(), tftypes.Value{}, true},
		"a member left out":      {hop.Type, hopTo("10.0.0.7/24", ""), hopTo("10.0.0.0/24", "10.1.0.1"), true},
		"a member that it lacks": {hop.Type, hopTo("10.0.0.0/24", "10.1.0.1"), hopTo("10.0.0.0/24", ""), false},
		"no object wanted":       {hop.Type, hop.Type.Empty(), hopTo("10.0.0.0/24", ""), false},
		"no object there":        {hop.Type, hop.Type.Sample(), hop.Type.Empty(), false},
	} {
		if got := c.of.Same(c.want, c.have); got != c.same {
			t.Errorf("%s: Same is %v", name, got)
		}
	}
}

func TestFaultsInMapsAndObjectsAreNamed(t *testing.T) {
	text := Text(Address).Type
	for _, c := range []struct {
		of    Type
		value tftypes.Value
		want  string
	}{
		{addresses.Type, entries(Values{"a": text.Unknown()}), "<nil>"},
		{addresses.Type, entries(Values{"a": text.Empty()}), `the value of "a" is null`},
		{addresses.Type, entries(Values{"a": String("x")}), `under "a": "x" is not ` + Address.Accepts},
		{hop.Type, hop.Type.Unknown(), "<nil>"},
		{hop.Type, hopTo("", "::1"), "the object needs destination"},
		{hop.Type, hopTo("::/0", "x"), `in the object, next_hop: "x" is not ` + Address.Accepts},
	} {
		if got := fmt.Sprint(c.of.Check(c.value)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestEveryShapeAgreesWithItsSchema(t *testing.T) {
	for _, of := range []Type{Text(Prose).Type, Flag.Type, Number(1, 9).Type, List(Word).Type, Set(Word).Type, Objects[cloud.Hop]().Type, addresses.Type, hop.Type} {
		declared := Attribute{Type: of}.schema(Managed).GetType().TerraformType(t.Context())
		if !declared.Equal(of.Terraform()) || !declared.Equal(of.Sample().Type()) || !declared.Equal(of.Empty().Type()) {
			t.Errorf("shape %d is declared as %s", of.Shape, declared)
		}
		if !Blank(of.Empty()) || Blank(of.Sample()) {
			t.Errorf("shape %d: only its empty value should be blank", of.Shape)
		}
	}
}
