package fakecloud

import (
	"maps"
	"slices"
	"strings"
)

// labelled has the name and description of a target, which replaces both.
func labelled(spec attributes) attributes {
	return attributes{"name": spec.text("name"), "description": spec.text("description")}
}

func (f ovhFace) v2Routes() {
	v2Kind[network]{
		path: "network", table: networks,
		spec:   func(_ ovhCall, n *network) attributes { return attributes{"name": n.Name, "vlanId": n.Segment} },
		create: func(c ovhCall, spec attributes) (*network, *refusal) { return c.createNetwork(c.region, spec) },
		update: func(c ovhCall, n *network, spec attributes) (*network, *refusal) {
			return networks.update(c.region, c.who, n.ID, attributes{"name": spec["name"]})
		},
	}.serve(f)
	v2Kind[subnet]{
		path: "network/{network}/subnet", table: subnets, update: updateV2Subnet,
		listed: func(c ovhCall, s *subnet) bool { return s.NetworkID == c.PathValue("network") },
		spec: func(_ ovhCall, s *subnet) attributes {
			return attributes{"name": s.Name, "cidr": s.CIDR, "dhcpEnabled": s.DHCP, "dnsNameservers": s.DNSServers, "gatewayIp": s.GatewayIP, "allocationPools": s.Pools}
		},
	}.serve(f)
	v2Kind[router]{
		path: "gateway", table: routers, update: updateV2Gateway,
		spec: func(c ovhCall, x *router) attributes {
			return attributes{
				"name": x.Name, "externalGateway": attributes{"enabled": x.Gateway != nil, "model": strings.ToUpper(c.model(x))},
				"subnets": each(c.attachedSubnets(x), func(id string) attributes { return attributes{"id": id} }),
			}
		},
		create: func(c ovhCall, spec attributes) (*router, *refusal) {
			x, err := routers.create(c.region, c.who, labelled(spec))
			if err != nil {
				return nil, err
			}
			return updateV2Gateway(c, x, spec)
		},
	}.serve(f)
	v2Kind[floatingIP]{
		path: "publicIp/floating", table: floatingIPs, id: func(ip *floatingIP) string { return ip.Address },
		spec: func(ovhCall, *floatingIP) attributes { return attributes{} },
		create: func(c ovhCall, spec attributes) (*floatingIP, *refusal) {
			return floatingIPs.create(c.region, c.who, attributes{"floating_network_id": c.extNet().ID, "description": spec.text("description")})
		},
		update: func(c ovhCall, ip *floatingIP, spec attributes) (*floatingIP, *refusal) {
			return floatingIPs.update(c.region, c.who, ip.ID, attributes{"description": spec.text("description")})
		},
	}.serve(f)
}

// updateV2Subnet gives whatever the target leaves out its default, the gateway included.
func updateV2Subnet(c ovhCall, s *subnet, spec attributes) (*subnet, *refusal) {
	body := labelled(spec)
	body["enable_dhcp"], body["dns_nameservers"], body["gateway_ip"] = true, []string{}, s.CIDR.Addr().Next()
	maps.Copy(body, renamed(spec, map[string]string{
		"dhcpEnabled": "enable_dhcp", "dnsNameservers": "dns_nameservers", "gatewayIp": "gateway_ip", "allocationPools": "allocation_pools",
	}))
	return subnets.update(c.region, c.who, s.ID, body)
}

func (c ovhCall) attachedSubnets(x *router) []string {
	return slices.Compact(each(c.showInterfaces(x), func(shown attributes) string { return shown.text("subnetId") }))
}

// updateV2Gateway detaches the subnets that the target leaves out.
func updateV2Gateway(c ovhCall, x *router, spec attributes) (*router, *refusal) {
	var target struct {
		Subnets  []named
		External struct {
			Enabled bool
			Model   string
		} `json:"externalGateway"`
	}
	_ = recast(spec, &target)
	for _, id := range c.attachedSubnets(x) {
		if !slices.Contains(target.Subnets, named{ID: id}) {
			if _, err := c.region.detach(c.who, x, id, ""); err != nil {
				return nil, err
			}
		}
	}
	return c.shape(x, target.External.Enabled, target.External.Model, labelled(spec))
}
