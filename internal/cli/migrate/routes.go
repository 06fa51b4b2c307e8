package migrate

import (
	"strings"

	"terraform-provider-holdfast/internal/cli/hclgen"
)

// foldSubnetRoutes turns the OpenStack provider's subnet routes into their subnets' host_routes.
func foldSubnetRoutes(resources []*resource) {
	lists := map[*resource]*listBuilder{}
	for _, route := range resources {
		if route.oldType != "openstack_networking_subnet_route_v2" {
			continue
		}
		subnet, object := routeOwner(route, resources)
		if subnet == nil {
			route.note("%s%s stays with its provider: move it into its subnet's host_routes by hand.", route.calls[0], route.oldAddress())
			continue
		}
		if lists[subnet] == nil {
			lists[subnet] = &listBuilder{}
		}
		switch forEach, count := text(route.body, "for_each"), text(route.body, "count"); {
		case strings.Contains(text(route.body, "subnet_id"), "[") || forEach+count == "":
			lists[subnet].objects = append(lists[subnet].objects, object)
		case forEach != "":
			lists[subnet].addLoop(forEach, "each", object)
		default:
			lists[subnet].addLoop("range("+count+")", "count", strings.ReplaceAll(object, "count.index", "count.value"))
		}
		route.file.Body().RemoveBlock(route.block)
		route.blocks.Removed(route.oldAddress())
		route.Changes = append(route.Changes, Change{route.calls[0] + route.oldAddress(), route.calls[0] + subnet.address() + ".host_routes"})
		subnet.set("host_routes", lists[subnet].String())
	}
}

// routeOwner finds the subnet if the route is on a single one, or repeats just as the subnet does.
func routeOwner(route *resource, resources []*resource) (*resource, string) {
	for _, subnet := range resources {
		if subnet.targets[subnet.oldAddress()] != "holdfast_subnet" {
			continue
		}
		self := subnet.address()
		for repeat, index := range map[string]string{"for_each": "[each.key]", "count": "[count.index]"} {
			if source := text(subnet.body, repeat); source != "" && source == text(route.body, repeat) {
				self += index
			}
		}
		object := strings.ReplaceAll(hclgen.Object([]hclgen.Member{
			{Name: "destination", Expression: text(route.body, "destination_cidr")}, {Name: "next_hop", Expression: text(route.body, "next_hop")},
		}), self+".cidr", text(subnet.body, "cidr"))
		// A next hop that is another resource's address most likely depends on the subnet, which would be a cycle.
		if text(route.body, "subnet_id") == self+".id" && !strings.Contains(object, "holdfast_") && !strings.Contains(object, "openstack_") {
			return subnet, object
		}
	}
	return nil, ""
}
