package cloud

import (
	"strconv"
	"strings"
)

var protocolNumbers = map[string]int{
	"ah": 51, "dccp": 33, "egp": 8, "esp": 50, "gre": 47, "hopopt": 0, "icmp": 1, "icmpv6": 58, "igmp": 2, "ip": 0,
	"ipip": 4, "ipv6-encap": 41, "ipv6-frag": 44, "ipv6-icmp": 58, "ipv6-nonxt": 59, "ipv6-opts": 60,
	"ipv6-route": 43, "ospf": 89, "pgm": 113, "rsvp": 46, "sctp": 132, "tcp": 6, "udp": 17, "udplite": 136, "vrrp": 112,
}

// CanonicalProtocol gives all spellings of an IP protocol one form, or false if it is not a protocol.
// ICMP is one protocol here, because Neutron picks its version by the rule's ethertype.
func CanonicalProtocol(spelling string) (string, bool) {
	name := strings.ToLower(strings.TrimSpace(spelling))
	if name == "" || name == AnyProtocol {
		return AnyProtocol, true
	}
	number, named := protocolNumbers[name]
	if !named {
		var err error
		if number, err = strconv.Atoi(name); err != nil || number < 0 || number > 255 {
			return name, false
		}
	}
	if number == protocolNumbers["icmpv6"] {
		number = protocolNumbers["icmp"]
	}
	return strconv.Itoa(number), true
}

// IsProtocol reports whether the spelling is one of the named protocols.
func IsProtocol(spelling string, names ...string) bool {
	have, _ := CanonicalProtocol(spelling)
	for _, name := range names {
		if want, _ := CanonicalProtocol(name); want == have {
			return true
		}
	}
	return false
}

// HasPorts reports whether the protocol's rules can name ports.
func HasPorts(protocol string) bool {
	return IsProtocol(protocol, "tcp", "udp", "udplite", "sctp", "dccp")
}
