package recover

import (
	"cmp"
	"encoding/json"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/importid"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/resources"
)

const vRackNetwork = "ovh_cloud_project_network_private"

// peerValues mends what the mapping of a peer's state makes of its plan, which lacks the computed values.
func peerValues(entry resources.Entry, typeName string, after []byte, values field.Values, err error) (field.Values, error) {
	var plan struct {
		FloatingIP string   `json:"floating_ip"`
		VLAN       int64    `json:"vlan_id"`
		Regions    []string `json:"regions"`
		Network    string   `json:"network"`
	}
	_ = json.Unmarshal(after, &plan) // each type has only some of these
	if typeName == vRackNetwork {
		// Any of its regions shows that it exists.
		return entry.Values(cloud.Network{Meta: cloud.Meta{Region: append(plan.Regions, "")[0]}, VLAN: cloud.Some(plan.VLAN)}), nil
	}
	if err != nil {
		return nil, err
	}
	if plan.FloatingIP != "" {
		values["floating_ip"] = field.String(plan.FloatingIP)
	}
	if plan.Network != "" {
		values["cidr"] = field.String(plan.Network)
	}
	delete(values, kind.ID)
	return values, nil
}

// peerForms are the peers' import IDs that are not the bare UUID.
var peerForms = map[string]string{
	"openstack_networking_router_route_v2":        "{router_id}-route-{destination}-{next_hop}",
	"openstack_networking_router_routes_v2":       "{router_id}",
	vRackNetwork:                                  "{project_id}/{ovh_id}",
	"ovh_cloud_project_network_private_subnet":    "{project_id}/{as_planned}/{id}",
	"ovh_cloud_project_network_private_subnet_v2": "{project_id}/{region}/{network_id}/{id}",
	"ovh_cloud_project_region_network":            "{project_id}/{region}/{id}",
	"ovh_cloud_project_gateway":                   "{project_id}/{region}/{id}",
	"ovh_cloud_project_gateway_interface":         "{project_id}/{region}/{router_id}/{id}",
	"ovh_cloud_network_private_vrack":             "{project_id}/{id}",
	"ovh_cloud_network_private_vrack_subnet":      "{project_id}/{network_id}/{id}",
	"ovh_cloud_gateway":                           "{project_id}/{id}",
	"ovh_cloud_floating_ip":                       "{project_id}/{ip_address}",
}

func importID(typeName string, object cloud.Object, planned field.Values) string {
	entry := resources.Of(object.Kind())
	if typeName == entry.TypeName() {
		return importid.Format(object)
	}
	values := entry.Values(object)
	pairs := []string{"{as_planned}", planned.Text("network_id")} // the pn-... ID
	for _, attribute := range entry.Attributes() {
		if attribute.Type.Shape == field.StringShape {
			pairs = append(pairs, "{"+attribute.Name+"}", values.Text(attribute.Name))
		}
	}
	return strings.NewReplacer(pairs...).Replace(cmp.Or(peerForms[typeName], "{id}"))
}
