package migration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/hclgen"
	"terraform-provider-holdfast/internal/workdir"
)

const vRackNetwork = "ovh_cloud_project_network_private"

// shape is how a peer's type differs from Holdfast's.
type shape struct {
	// arguments are renamed in the block and in references; results in references only.
	arguments, results map[string]string
	reshape            func(*resource)
}

// shapes is filled in by init, as its functions lead back to it.
var shapes map[string]shape

func init() {
	type names = map[string]string
	shapes = map[string]shape{
		"openstack_networking_network_v2": {reshape: openStackNetwork},
		"openstack_networking_subnet_v2": {results: names{"allocation_pool": "allocation_pools"}, reshape: func(r *resource) {
			r.set("enable_gateway", not(r.take("no_gateway")))
			r.listFrom("allocation_pool", "allocation_pools", nil)
		}},
		"openstack_networking_router_v2": {
			arguments: names{"external_network_id": "external_network"}, results: names{"external_fixed_ip": "external_fixed_ips", "external_network_id": "external_network_id"},
			reshape: func(r *resource) { r.listFrom("external_fixed_ip", "external_fixed_ips", nil) },
		},
		"openstack_networking_router_route_v2": {arguments: names{"destination_cidr": "destination"}},
		"openstack_networking_port_v2": {
			results: names{"all_fixed_ips": "ipv4_addresses", "all_security_group_ids": "security_group_ids", "fixed_ip": "fixed_ips"}, reshape: openStackPort,
		},
		"openstack_networking_floatingip_v2":    {arguments: names{"pool": "external_network", "address": "ip_address"}},
		"openstack_networking_rbac_policy_v2":   {arguments: names{"object_id": "network_id", "target_tenant": "target_project_id"}},
		"openstack_networking_secgroup_rule_v2": {reshape: openStackRule},

		vRackNetwork: {reshape: ovhVRackNetwork},
		"ovh_cloud_project_network_private_subnet": {arguments: names{"network": "cidr", "dhcp": "enable_dhcp"}, reshape: ovhVRackSubnet},
		"ovh_cloud_project_network_private_subnet_v2": {arguments: names{"dhcp": "enable_dhcp", "enable_gateway_ip": "enable_gateway"}, reshape: func(r *resource) {
			r.listFrom("allocation_pools", "allocation_pools", nil)
			r.listFrom("host_route", "host_routes", names{"nexthop": "next_hop"})
		}},
		"ovh_cloud_project_region_network":       {results: names{"region_name": "region"}, reshape: ovhRegionalNetwork},
		"ovh_cloud_project_gateway":              {arguments: names{"model": "gateway_size"}, reshape: ovhGateway},
		"ovh_cloud_project_gateway_interface":    {arguments: names{"id": "router_id"}, results: names{"interface_id": "port_id", "ip": "ip_address"}},
		"ovh_cloud_network_private_vrack_subnet": {arguments: names{"dhcp_enabled": "enable_dhcp"}},
		"ovh_cloud_gateway":                      {reshape: ovhGatewayV2},
		"ovh_cloud_floating_ip":                  {results: names{"id": "ip_address"}},
	}
}

// resultName is what a reference to a peer's attribute says now.
func resultName(oldType, name string) string {
	if oldType != "" && (name == "tenant_id" || name == "service_name") {
		return "project_id"
	}
	return cmp.Or(shapes[oldType].results[name], shapes[oldType].arguments[name], name)
}

func openStackNetwork(r *resource) {
	if vlan := member(text(r.body, "value_specs"), "provider:segmentation_id"); vlan != "" {
		r.take("value_specs")
		r.set("vlan_id", vlan)
	}
	for _, segment := range r.takeBlocks("segments") {
		r.set("vlan_id", text(segment.Body(), "segmentation_id"))
		r.set("physical_network", text(segment.Body(), "physical_network"))
	}
}

func openStackPort(r *resource) {
	r.listFrom("fixed_ip", "fixed_ips", nil)
	r.listFrom("allowed_address_pairs", "allowed_address_pairs", nil)
	r.listFrom("extra_dhcp_option", "extra_dhcp_options", nil)
	for _, none := range [][2]string{{"no_fixed_ip", "fixed_ips"}, {"no_security_groups", "security_group_ids"}} {
		switch condition := r.take(none[0]); condition {
		case "", "false":
		case "true":
			r.set(none[1], "[]")
		default:
			r.set(none[1], fmt.Sprintf("%s ? [] : %s", grouped(condition), cmp.Or(text(r.body, none[1]), "null")))
		}
	}
	for _, binding := range r.takeBlocks("binding") {
		r.set("vnic_type", text(binding.Body(), "vnic_type"))
	}
}

// openStackRule keeps the peer's meaning of a port of 0, which is "unset".
func openStackRule(r *resource) {
	for _, name := range []string{"port_range_min", "port_range_max"} {
		if source := text(r.body, name); source == "0" || source == `"0"` {
			r.take(name)
		}
	}
}

// ovhState is what the reshaping needs of the OVH provider's states.
type ovhState struct {
	ID       string `json:"id"`
	Project  string `json:"service_name"`
	Region   string `json:"region"`
	Regional string `json:"region_name"`
	SubnetID string `json:"subnet_id"`
	Subnet   struct{ CIDR string }
	Parts    []struct{ Region, OpenStackID string } `json:"regions_attributes"`
}

func stateOf(instance workdir.Instance) (state ovhState) {
	_ = json.Unmarshal(instance.Attributes, &state) // each type has only some of these
	return state
}

func ovhVRackNetwork(r *resource) {
	var regions []string
	r.blocks.Removed(r.oldAddress())
	for _, instance := range r.instances(r.oldType, r.name) {
		state := stateOf(instance)
		for _, part := range state.Parts {
			regions = append(regions, hclgen.Quote(part.Region))
			r.importAs(fmt.Sprintf("%s%s[%s]", instance.Module, r.address(), hclgen.Quote(part.Region)), part.Region+"/"+cmp.Or(part.OpenStackID, state.ID))
		}
	}
	r.set("for_each", "toset("+cmp.Or(r.take("regions"), hclgen.List(regions))+")")
	r.set("region", "each.key")
	r.set("vlan_id", cmp.Or(text(r.body, "vlan_id"), "0"))
}

var anyRegionsID = regexp.MustCompile(`^values\((holdfast_network\.[\w-]+)\)\[0\]\.ovh_id$`)

func ovhVRackSubnet(r *resource) {
	if match := anyRegionsID.FindStringSubmatch(text(r.body, "network_id")); match != nil {
		r.set("network_id", match[1]+"["+text(r.body, "region")+"].id")
	}
	r.set("dhcp", cmp.Or(text(r.body, "dhcp"), "false"))
	r.set("enable_gateway", not(r.take("no_gateway")))
	r.set("allocation_pools", "["+hclgen.Object([]hclgen.Member{{Name: "start", Expression: r.take("start")}, {Name: "end", Expression: r.take("end")}})+"]")
}

func ovhRegionalNetwork(r *resource) {
	r.body.RenameAttribute("region_name", "region")
	subnet := r.take("subnet")
	r.companion("holdfast_subnet", func(self string) []hclgen.Member {
		all := []hclgen.Member{{Name: "network_id", Expression: self + ".id"}}
		for _, names := range [][2]string{
			{"name", "name"}, {"cidr", "cidr"}, {"enable_dhcp", "enable_dhcp"}, {"enable_gateway", "enable_gateway_ip"}, {"gateway_ip", "gateway_ip"},
			{"dns_nameservers", "dns_name_servers"}, {"allocation_pools", "allocation_pools"}, {"host_routes", "host_routes"},
		} {
			all = append(all, hclgen.Member{Name: names[0], Expression: member(subnet, names[1])})
		}
		return all
	}, func(instance workdir.Instance) string {
		state := stateOf(instance)
		return state.Regional + "/" + state.ID + "/" + state.Subnet.CIDR
	})
}

func interfaceOf(self, subnet string) []hclgen.Member {
	return []hclgen.Member{{Name: "router_id", Expression: self + ".id"}, {Name: "subnet_id", Expression: subnet}}
}

func ovhGateway(r *resource) {
	r.take("network_id")
	r.set("external_network", hclgen.Quote(cloud.OVHExternalNetwork))
	subnet := r.take("subnet_id")
	r.companion("holdfast_router_interface", func(self string) []hclgen.Member { return interfaceOf(self, subnet) }, func(instance workdir.Instance) string {
		state := stateOf(instance)
		return state.Region + "/" + state.ID + "/" + state.SubnetID
	})
}

func ovhGatewayV2(r *resource) {
	external := r.take("external_gateway")
	switch enabled := member(external, "enabled"); enabled {
	case "", "false":
	case "true":
		r.set("external_network", hclgen.Quote(cloud.OVHExternalNetwork))
		r.set("gateway_size", member(external, "model"))
	default:
		r.set("external_network", fmt.Sprintf("%s ? %q : null", grouped(enabled), cloud.OVHExternalNetwork))
		r.set("gateway_size", fmt.Sprintf("%s ? %s : null", grouped(enabled), cmp.Or(member(external, "model"), "null")))
	}
	if r.take("subnet_ids") != "" {
		r.note("%s%s: its subnets stay attached. Write a holdfast_router_interface for each, and `holdfast recover` imports them.", r.calls[0], r.address())
	}
}
