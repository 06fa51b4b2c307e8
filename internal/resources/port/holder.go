package port

import (
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
)

// heldBy reads the port's device. The ports of DHCP go by themselves, and a router's show as its interfaces.
func heldBy(p port, around kind.Surroundings) cloud.Ref {
	service, _, _ := strings.Cut(strings.ToLower(p.DeviceOwner.Value), ":")
	switch device := p.DeviceID.Value; {
	case service == "network":
		return p.Parent()
	case device == "":
		return cloud.Ref{}
	case strings.HasPrefix(p.Name.Value, amphoraPort) || strings.HasPrefix(p.Name.Value, memberPort):
		return amphoraBalancer(device, around)
	case service == "octavia":
		return cloud.Ref{Kind: cloud.KindLoadBalancer, ID: strings.TrimPrefix(device, "lb-")}
	case service == "compute":
		return cloud.Ref{Kind: cloud.KindServer, ID: device}
	default:
		return cloud.Ref{Kind: cloud.Kind(service), ID: device} // such as a trunk, or a service that Holdfast does not know
	}
}

// Octavia's amphora driver runs a load balancer on servers of its own project, and names their ports so.
const (
	amphoraPort = "octavia-lb-vrrp-"
	memberPort  = "octavia-lb-member-"
)

// amphoraBalancer is the load balancer whose address one of the server's ports may send from.
func amphoraBalancer(server string, around kind.Surroundings) cloud.Ref {
	for _, object := range around.All(cloud.KindPort) {
		if p, _ := object.(port); p.DeviceID.Value == server {
			for _, object := range around.All(cloud.KindLoadBalancer) {
				balancer, _ := object.(cloud.LoadBalancer)
				if balancer.NetworkID == p.NetworkID && slices.ContainsFunc(p.AddressPairs.Value, func(pair cloud.AddressPair) bool { return pair.Address == balancer.Address }) {
					return cloud.RefOf(balancer)
				}
			}
		}
	}
	return cloud.Ref{Kind: "amphora", ID: server}
}
