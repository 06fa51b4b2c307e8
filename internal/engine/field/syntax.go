package field

import (
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-holdfast/internal/cloud"
)

// Syntax is what a string may hold. Two strings mean the same if their canonical forms are equal.
type Syntax struct {
	// Accepts describes the accepted forms, for the error.
	Accepts string
	// Parse gives the canonical form, and whether the text is accepted.
	Parse func(string) (string, bool)
	// Prose keeps "" as "" in the state. Otherwise "none" is null.
	Prose bool
}

// The syntaxes that many kinds use.
var (
	Prose = Syntax{
		Accepts: fmt.Sprintf("text of at most %d characters", cloud.MaxText), Prose: true,
		Parse: func(text string) (string, bool) { return text, utf8.RuneCountInString(text) <= cloud.MaxText },
	}
	Verbatim = Syntax{Accepts: "any text", Prose: true, Parse: func(text string) (string, bool) { return text, true }}
	Word     = Syntax{Accepts: "a name that is not empty", Parse: func(text string) (string, bool) {
		return strings.TrimSpace(text), strings.TrimSpace(text) != ""
	}}
	Tag = Syntax{
		Accepts: fmt.Sprintf("1 to %d characters without a comma, which Neutron's filters cannot match", cloud.MaxText),
		Parse: func(text string) (string, bool) {
			_, short := Prose.Parse(text)
			return text, short && text != "" && !strings.Contains(text, ",")
		},
	}
	UUID = Syntax{Accepts: "a UUID such as 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d", Parse: func(text string) (string, bool) {
		return cloud.CanonicalID(text), cloud.IsUUID(text)
	}}
	VRackID = Syntax{Accepts: "an OVHcloud network ID such as pn-48275_12", Parse: func(text string) (string, bool) {
		_, ok := cloud.VRackVLAN(text)
		return cloud.CanonicalID(text), ok
	}}
	Address = Syntax{Accepts: "an IP address such as 10.0.0.1 or 2001:db8::1", Parse: func(text string) (string, bool) {
		return cloud.CanonicalAddress(text), cloud.Address(text).IsValid()
	}}
	CIDR = Syntax{Accepts: "a CIDR such as 10.0.0.0/24 or 2001:db8::/64", Parse: func(text string) (string, bool) {
		return cloud.CanonicalCIDR(text), cloud.Prefix(text).IsValid()
	}}
	// HostCIDR keeps the host bits, as Neutron does in an address pair.
	HostCIDR = Syntax{Accepts: CIDR.Accepts, Parse: func(text string) (string, bool) {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		return prefix.String(), err == nil
	}}
	MAC = Syntax{Accepts: "a MAC address such as fa:16:3e:00:11:22", Parse: func(text string) (string, bool) {
		address, err := net.ParseMAC(strings.TrimSpace(text))
		return address.String(), err == nil && len(address) == 6
	}}
	Project = Either(Syntax{Accepts: "a project ID", Parse: func(text string) (string, bool) {
		return cloud.CanonicalID(text), cloud.IsProjectID(text)
	}}, Word)
	// JSONObject is compared by content. An empty one means none.
	JSONObject = Syntax{Accepts: "a JSON object, as jsonencode({...}) gives", Parse: func(text string) (string, bool) {
		var object map[string]any
		if text != "" && json.Unmarshal([]byte(text), &object) != nil {
			return text, false
		} else if len(object) == 0 {
			return "", true
		}
		canonical, err := json.Marshal(object)
		return string(canonical), err == nil
	}}
	// Region is sent as typed, and compared without case.
	Region = Syntax{Accepts: "a region's name such as GRA11", Parse: func(text string) (string, bool) {
		return strings.TrimSpace(text), strings.TrimSpace(text) != "" && !strings.Contains(text, "/")
	}}
)

// Either accepts what one of the syntaxes does.
func Either(syntaxes ...Syntax) Syntax {
	return Syntax{
		Accepts: strings.Join(cloud.Each(syntaxes, func(s Syntax) string { return s.Accepts }), ", or "),
		Parse: func(text string) (string, bool) {
			for _, syntax := range syntaxes {
				if canonical, ok := syntax.Parse(text); ok {
					return canonical, true
				}
			}
			return text, false
		},
	}
}

// OrNone also accepts "", which means none.
func OrNone(syntax Syntax) Syntax {
	return Either(syntax, Syntax{Accepts: `"" for none`, Parse: func(text string) (string, bool) { return "", text == "" }})
}

// OneOf accepts the words, in any case.
func OneOf(words ...string) Syntax {
	return Syntax{Accepts: "one of " + strings.Join(words, ", "), Parse: func(text string) (string, bool) {
		if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(text)) }); i >= 0 {
			return words[i], true
		}
		return text, false
	}}
}

func (s Syntax) canonical(text string) string {
	if canonical, ok := s.Parse(text); ok {
		return canonical
	}
	return text
}
