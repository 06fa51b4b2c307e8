package testbed

import "strings"

// BuildSite makes NeutronSite without the provider, in the region that is not the default.
func (c *Cloud) BuildSite() (uuids map[string]string, spellings Spellings) {
	hand := c.Hand(SBG)
	network := hand.Create("networks", `"name": "site"`).ID()
	subnet := hand.Create("subnets", `"name": "site", "network_id": %q, "ip_version": 4, "cidr": "10.1.0.0/24",
		"dns_nameservers": ["9.9.9.9", "1.1.1.1"], "allocation_pools": [{"start": "10.1.0.100", "end": "10.1.0.200"}]`, network).ID()
	group := hand.Create("security-groups", `"name": "site"`).ID()
	rule := hand.Create("security-group-rules", `"security_group_id": %q, "direction": "ingress", "protocol": "6", "port_range_min": 22, "port_range_max": 22`, group).ID()
	port := hand.Create("ports", `"name": "site", "network_id": %q, "security_groups": [%q]`, network, group).ID()
	second := hand.Create("ports", `"name": "second", "network_id": %q, "fixed_ips": [{"ip_address": "10.1.0.20"}]`, network).ID()
	six := hand.Create("subnets", `"name": "six", "network_id": %q, "ip_version": 6, "cidr": "2001:db8::/64", "ipv6_address_mode": "slaac", "ipv6_ra_mode": "slaac"`, network).ID()
	router := hand.Create("routers", `"name": "site", "external_gateway_info": {"network_id": %q}`, hand.External()).ID()
	attached, attachedSix := hand.Attach(router, subnet), hand.Attach(router, six)
	hand.Route("add", router, "10.9.0.0/24", "10.1.0.9")
	ip := hand.Create("floatingips", `"description": "site", "floating_network_id": %q, "port_id": %q`, hand.External(), port)
	bound := hand.Create("floatingips", `"floating_network_id": %q, "port_id": %q`, hand.External(), second).ID()
	share := hand.Create("rbac-policies", `"object_type": "network", "object_id": %q, "action": "access_as_shared", "target_tenant": "0123456789abcdef0123456789abcdef"`, network).ID()

	address, route := ip.Text("floating_ip_address"), router+"/10.9.0.0/24/10.1.0.9"
	uuids, spellings = map[string]string{}, Spellings{}
	add := func(name, uuid string, forms ...string) {
		uuids["holdfast_"+name], spellings["holdfast_"+name] = uuid, forms
	}
	byUUID := func(name, uuid string, more ...string) {
		add(name, uuid, append([]string{uuid, "SBG7/" + uuid}, more...)...)
	}
	byUUID("network.SBG7", network, "SBG7/site", c.ProjectID+"/SBG7/"+network, " sbg7/"+strings.ToUpper(network)+" ")
	byUUID("subnet.SBG7", subnet, "SBG7/site", "SBG7/site/10.1.0.0/24", c.ProjectID+"/"+network+"/"+subnet)
	add("subnet.SBG7_v6", six, "SBG7/"+network+"/2001:DB8:0::/64")
	byUUID("router.SBG7", router, "SBG7/site", c.ProjectID+"/"+router)
	byUUID("router_interface.SBG7", attached, "SBG7/"+router+"/"+subnet, "SBG7/site/site", c.ProjectID+"/SBG7/"+router+"/"+attached)
	add("router_interface.SBG7_v6", attachedSix, "SBG7/site/2001:db8::/64")
	add("router_route.SBG7", route, route, "SBG7/"+route, "SBG7/site/10.9.0.0/24/10.1.0.9", router+"-route-10.9.0.0/24-10.1.0.9")
	byUUID("security_group.SBG7", group, "SBG7/site")
	byUUID("security_group_rule.SBG7", rule)
	byUUID("port.SBG7", port, "SBG7/site")
	add("port.SBG7_b", second, second)
	byUUID("floating_ip.SBG7", ip.ID(), "SBG7/"+address, c.ProjectID+"/"+address)
	add("floating_ip.SBG7_b", bound, bound)
	byUUID("floating_ip_association.SBG7", ip.ID(), "SBG7/"+address)
	byUUID("network_share.SBG7", share, "SBG7/site/0123456789abcdef0123456789abcdef")
	return uuids, spellings
}
