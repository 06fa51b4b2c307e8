package migrate

import (
	"cmp"
)

const vRackNetwork = "ovh_cloud_project_network_private"

// shape is how a peer's type differs from Holdfast's.
type shape struct {
	// arguments are renamed in the block and in references; results in references only.
	arguments, results names
	reshape            func(*resource)
}

// names has Holdfast's name for each of a peer's.
type names = map[string]string

var shapes = map[string]shape{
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

// resultName is what a reference to a peer's attribute says now.
func resultName(oldType, name string) string {
	if oldType != "" && (name == "tenant_id" || name == "service_name") {
		return "project_id"
	}
	return cmp.Or(shapes[oldType].results[name], shapes[oldType].arguments[name], name)
}
