package fakecloud

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
)

func (c ovhCall) showNetwork(n *network) attributes {
	shown := attributes{
		"id": n.ID, "name": n.Name, "region": c.region.name, "status": "ACTIVE", "visibility": "private", "vlanId": n.Segment,
		"subnetIds": each(c.region.subnetsOf(n.ID), func(s *subnet) string { return s.ID }),
	}
	if n.External {
		shown["visibility"], shown["vlanId"] = "public", nil
	}
	return shown
}

func showSubnet(s *subnet) attributes {
	return attributes{
		"id": s.ID, "name": s.Name, "cidr": s.CIDR, "ipVersion": s.IPVersion, "dhcpEnabled": s.DHCP, "gatewayIp": s.GatewayIP,
		"allocationPools": s.Pools, "dnsNameServers": s.DNSServers,
		"hostRoutes": each(s.HostRoutes, func(hop route) attributes { return attributes{"destination": hop.Destination, "nextHop": hop.NextHop} }),
	}
}

// renamed picks the attributes that were given, under Neutron's names.
func renamed(given attributes, neutronNames map[string]string) attributes {
	picked := attributes{}
	for name, neutronName := range neutronNames {
		if given[name] != nil {
			picked[neutronName] = given[name]
		}
	}
	return picked
}

func (c ovhCall) createNetwork(r *region, given attributes) (*network, *refusal) {
	body := renamed(given, map[string]string{"name": "name", "description": "description", "vlanId": "provider:segmentation_id"})
	if given["vlanId"] != nil {
		body["provider:network_type"] = "vrack"
	}
	n, err := networks.create(r, c.who, body)
	if err == nil {
		c.ovh.countdowns[n.ID] = c.ovh.quirks.NewDenials
	}
	return n, err
}

func (f ovhFace) networkRoutes() {
	f.handle("GET R/network", func(c ovhCall) (any, *refusal) { return each(networks.all(c.region, c.who), c.showNetwork), nil })
	f.handle("POST R/network", func(c ovhCall) (any, *refusal) {
		given := decodeBody[attributes](c.Request)
		if vlan, chosen := given["vlanId"].(float64); chosen && vlan == 0 {
			return nil, refuse(http.StatusBadRequest, "", "vlanId must be between 1 and 4095")
		} else if chosen && len(c.vRack()[int(vlan)]) > 0 {
			return nil, vlanTaken(int(vlan))
		}
		n, err := c.createNetwork(c.region, given)
		if err != nil {
			return nil, err
		}
		return c.operate("network#create", n.ID), nil
	})
	f.handle("GET R/network/{id}", func(c ovhCall) (any, *refusal) {
		n, err := networks.find(c.region, c.who, c.PathValue("id"))
		if err != nil || c.countDown(n.ID) {
			return nil, notFound("network", c.PathValue("id"))
		}
		return c.showNetwork(n), nil
	})
	f.handle("DELETE R/network/{id}", func(c ovhCall) (any, *refusal) { return nil, networks.delete(c.region, c.who, c.PathValue("id")) })
	f.handle("GET R/network/{network}/subnet", func(c ovhCall) (any, *refusal) {
		_, err := networks.find(c.region, c.who, c.PathValue("network"))
		return each(c.region.subnetsOf(c.PathValue("network")), showSubnet), err
	})
	f.handle("POST R/network/{network}/subnet", createOVHSubnet)
	f.handle("GET R/network/{network}/subnet/{id}", func(c ovhCall) (any, *refusal) {
		s, err := subnets.find(c.region, c.who, c.PathValue("id"))
		if err != nil || s.NetworkID != c.PathValue("network") {
			return nil, notFound("subnet", c.PathValue("id"))
		}
		return showSubnet(s), nil
	})
	f.handle("DELETE R/network/{network}/subnet/{id}", func(c ovhCall) (any, *refusal) { return nil, subnets.delete(c.region, c.who, c.PathValue("id")) })
}

func createOVHSubnet(c ovhCall) (any, *refusal) {
	given := decodeBody[attributes](c.Request)
	body := renamed(given, map[string]string{
		"name": "name", "cidr": "cidr", "ipVersion": "ip_version", "enableDhcp": "enable_dhcp", "gatewayIp": "gateway_ip",
		"allocationPools": "allocation_pools", "dnsNameServers": "dns_nameservers", "hostRoutes": "host_routes", // nextHop decodes as nexthop
	})
	if body["network_id"] = c.PathValue("network"); given["enableGatewayIp"] == false {
		body["gateway_ip"] = nil
	}
	if !body.has("dns_nameservers") {
		if body["dns_nameservers"] = []string{"213.186.33.99"}; given["useDefaultPublicDNSResolver"] == false {
			body["dns_nameservers"] = []string{"0.0.0.0"}
		}
	}
	s, err := subnets.create(c.region, c.who, body)
	if err != nil {
		return nil, err
	}
	return showSubnet(s), nil
}

// vRack has the project's networks by VLAN and region, as the global API sees them.
func (c ovhCall) vRack() map[int]map[string]*network {
	all := map[int]map[string]*network{}
	for name, r := range c.regions {
		for _, n := range r.networks {
			if n.ProjectID == c.who.project && n.Type == "vrack" && !c.ovh.outages[name].OutOfVRack {
				if all[n.Segment] == nil {
					all[n.Segment] = map[string]*network{}
				}
				all[n.Segment][name] = n
			}
		}
	}
	return all
}

func vRackID(vlan int) string { return fmt.Sprintf("%s_%d", VRack, vlan) }

func vlanTaken(vlan int) *refusal {
	return refuse(http.StatusBadRequest, "", "A private network already exists for this vlan ID (network id %s)", vRackID(vlan))
}

func (c ovhCall) showVRackNetwork(vlan int) attributes {
	parts := c.vRack()[vlan]
	names := slices.Sorted(maps.Keys(parts))
	return attributes{
		"id": vRackID(vlan), "name": parts[names[0]].Name, "vlanId": vlan, "type": "private", "status": "ACTIVE",
		"regions": each(names, func(name string) attributes {
			return attributes{"region": name, "status": "ACTIVE", "openstackId": parts[name].ID}
		}),
	}
}

// onVRack answers for the vRack network in the path.
func onVRack(answer func(c ovhCall, vlan int, parts map[string]*network) (any, *refusal)) ovhAnswer {
	return func(c ovhCall) (any, *refusal) {
		for vlan, parts := range c.vRack() {
			if vRackID(vlan) == c.PathValue("id") {
				return answer(c, vlan, parts)
			}
		}
		return nil, notFound("network", c.PathValue("id"))
	}
}

func (c ovhCall) extendVRack(name string, vlan int, regions ...string) (any, *refusal) {
	for _, region := range regions {
		if c.regions[region] == nil {
			return nil, refuse(http.StatusBadRequest, "", "Invalid region %s", region)
		}
		if c.vRack()[vlan][region] != nil {
			return nil, refuse(http.StatusBadRequest, "", "Region %s is already activated", region)
		}
		if _, err := c.createNetwork(c.regions[region], attributes{"name": name, "vlanId": vlan}); err != nil {
			return nil, err
		}
	}
	return c.showVRackNetwork(vlan), nil
}

func (f ovhFace) vRackRoutes() {
	f.handle("GET P/network/private", func(c ovhCall) (any, *refusal) {
		return each(slices.Sorted(maps.Keys(c.vRack())), c.showVRackNetwork), nil
	})
	f.handle("POST P/network/private", func(c ovhCall) (any, *refusal) {
		body := decodeBody[struct {
			Name    string
			VLAN    int `json:"vlanId"`
			Regions []string
		}](c.Request)
		if len(c.vRack()[body.VLAN]) > 0 {
			return nil, vlanTaken(body.VLAN)
		}
		if len(body.Regions) == 0 {
			body.Regions = c.options.Regions
		}
		return c.extendVRack(body.Name, body.VLAN, body.Regions...)
	})
	f.handle("GET P/network/private/{id}", onVRack(func(c ovhCall, vlan int, _ map[string]*network) (any, *refusal) { return c.showVRackNetwork(vlan), nil }))
	f.handle("POST P/network/private/{id}/region", onVRack(func(c ovhCall, vlan int, _ map[string]*network) (any, *refusal) {
		return c.extendVRack(c.showVRackNetwork(vlan).text("name"), vlan, decodeBody[attributes](c.Request).text("region"))
	}))
	// The subnet routes are the official provider's, whose states the tests move in.
	f.handle("GET P/network/private/{id}/subnet", onVRack(func(c ovhCall, _ int, parts map[string]*network) (any, *refusal) {
		all := []attributes{}
		for name, n := range parts {
			all = append(all, each(c.regions[name].subnetsOf(n.ID), func(s *subnet) attributes { return showVRackSubnet(name, s) })...)
		}
		return all, nil
	}))
	f.handle("POST P/network/private/{id}/subnet", onVRack(func(c ovhCall, _ int, parts map[string]*network) (any, *refusal) {
		given := decodeBody[attributes](c.Request)
		name := given.text("region")
		if parts[name] == nil {
			return nil, refuse(http.StatusBadRequest, "", "Invalid region %s", name)
		}
		body := attributes{
			"network_id": parts[name].ID, "cidr": given["network"], "ip_version": 4, "enable_dhcp": given["dhcp"],
			"allocation_pools": []attributes{{"start": given["start"], "end": given["end"]}}, "dns_nameservers": []string{"0.0.0.0"},
		}
		if given["noGateway"] == true {
			body["gateway_ip"] = nil
		}
		s, err := subnets.create(c.regions[name], c.who, body)
		if err != nil {
			return nil, err
		}
		return showVRackSubnet(name, s), nil
	}))
}

func showVRackSubnet(region string, s *subnet) attributes {
	return attributes{"id": s.ID, "cidr": s.CIDR, "dhcpEnabled": s.DHCP, "gatewayIp": s.GatewayIP, "ipPools": each(s.Pools, func(p pool) attributes {
		return attributes{"region": region, "network": s.CIDR, "start": p.Start, "end": p.End, "dhcp": s.DHCP}
	})}
}
