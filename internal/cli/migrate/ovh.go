package migrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"

	"terraform-provider-holdfast/internal/cli/hclgen"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/cloud"
)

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
