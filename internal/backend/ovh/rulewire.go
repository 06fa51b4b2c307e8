package ovh

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// protocols are those that the API can name. It takes no numbers.
var protocols = strings.Fields("AH DCCP EGP ESP GRE ICMP IGMP OSPF PGM RSVP SCTP TCP UDP UDPLITE VRRP")

const icmpV6 = "ICMPV6"

func protocolName(spelling string) string {
	if i := slices.IndexFunc(protocols, func(name string) bool { return cloud.IsProtocol(spelling, name) }); i >= 0 {
		return protocols[i]
	}
	return ""
}

type wireRule struct {
	ID string `json:"id,omitzero"`
	wireTraffic
	Description string `json:"description,omitzero"`
}

// wireTraffic is what a group can allow only once.
type wireTraffic struct {
	Direction    string   `json:"direction"`
	EtherType    string   `json:"ethernetType"`
	Protocol     string   `json:"protocol,omitzero"`
	PortMin      wirePort `json:"portRangeMin,omitzero"`
	PortMax      wirePort `json:"portRangeMax,omitzero"`
	RemoteGroup  wireID   `json:"remoteGroup,omitzero"`
	RemotePrefix string   `json:"remoteIpPrefix,omitzero"`
}

// wirePort is unset for null, because 0 is an ICMP type.
type wirePort struct{ cloud.Opt[int64] }

func (p *wirePort) UnmarshalJSON(data []byte) error {
	var port *int64
	err := json.Unmarshal(data, &port)
	p.Opt = cloud.Given(port)
	return err
}

func (w wireRule) uuid() string { return w.ID }

func (w wireRule) asTarget() wireRule {
	w.ID = ""
	return w
}

func (w wireRule) object(p place, groupID string) cloud.Rule {
	rule := cloud.Rule{
		Meta: p.meta(w.ID), GroupID: groupID, Direction: strings.ToLower(w.Direction), EtherType: strings.Replace(w.EtherType, "V", "v", 1),
		Protocol: strings.ToLower(w.Protocol), PortMin: w.PortMin.Opt, PortMax: w.PortMax.Opt,
		RemotePrefix: w.RemotePrefix, RemoteGroupID: w.RemoteGroup.ID,
	}
	rule.Description = cloud.Some(w.Description)
	return rule.SpeltOut()
}

// trafficOf gives all spellings of a rule one form, in which "any" is left out.
func trafficOf(r cloud.Rule) wireTraffic {
	r = r.SpeltOut()
	w := wireTraffic{Direction: strings.ToUpper(r.Direction), EtherType: strings.ToUpper(r.EtherType), RemoteGroup: wireID{r.RemoteGroupID}}
	if !cloud.IsProtocol(r.Protocol, cloud.AnyProtocol) {
		w.Protocol = cmp.Or(protocolName(r.Protocol), r.Protocol)
	}
	if w.Protocol == "ICMP" && w.EtherType == "IPV6" {
		w.Protocol = icmpV6
	}
	if cloud.Prefix(r.RemotePrefix).Bits() > 0 {
		w.RemotePrefix = cloud.CanonicalCIDR(r.RemotePrefix)
	}
	if r.PortMin.Value != cloud.FirstPort || r.PortMax.Value != cloud.LastPort {
		w.PortMin, w.PortMax = wirePort{r.PortMin}, wirePort{r.PortMax}
	}
	return w
}
