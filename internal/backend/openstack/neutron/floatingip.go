package neutron

import (
	"context"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/cloud"
)

type wireFloatingIP struct {
	wireMeta
	NetworkID   string   `json:"floating_network_id,omitzero"`
	Address     text     `json:"floating_ip_address,omitzero"`
	SubnetID    text     `json:"subnet_id,omitzero"`
	PortID      nullable `json:"port_id,omitzero"`
	FixedIP     text     `json:"fixed_ip_address,omitzero"`
	DNSName     text     `json:"dns_name,omitzero"`
	DNSDomain   text     `json:"dns_domain,omitzero"`
	RouterID    string   `json:"router_id,omitzero"`
	QoSPolicyID string   `json:"qos_policy_id,omitzero"`
}

type floatingIPStore struct {
	collection[cloud.FloatingIP, wireFloatingIP]
}

func (api *API) floatingIPStore() floatingIPStore {
	return floatingIPStore{collection[cloud.FloatingIP, wireFloatingIP]{
		api: api, path: "floatingips", singular: "floatingip", missing: "FloatingIPNotFound", address: "floating_ip_address",
		fromWire: func(w wireFloatingIP) cloud.FloatingIP {
			return cloud.FloatingIP{
				ExternalNetworkID: w.NetworkID, Address: w.Address, PortID: w.PortID.text, FixedIP: w.FixedIP,
				DNSName: w.DNSName, DNSDomain: w.DNSDomain, RouterID: w.RouterID, QoSPolicyID: w.QoSPolicyID,
			}
		},
		embed: func(f *cloud.FloatingIP, _ rest.Answer, w wireFloatingIP) {
			if w.QoSPolicyID != "" {
				f.Unexpressed = append(f.Unexpressed, "qos_policy_id")
			}
		},
		toWire: func(f cloud.FloatingIP) wireFloatingIP {
			return wireFloatingIP{
				wireMeta: labels(f.Meta), NetworkID: f.ExternalNetworkID, Address: f.Address, SubnetID: given(f.SubnetID),
				PortID: nullable{f.PortID}, FixedIP: given(f.FixedIP), DNSName: f.DNSName, DNSDomain: f.DNSDomain,
			}
		},
	}}
}

// Create implements [cloud.Store].
func (s floatingIPStore) Create(ctx context.Context, spec cloud.FloatingIP) (cloud.FloatingIP, error) {
	if len(spec.SubnetChoices.Value) == 0 {
		return s.collection.Create(ctx, spec)
	}
	return onFirstFreeSubnet(spec.SubnetChoices.Value, func(subnetID string) (cloud.FloatingIP, error) {
		spec.SubnetID = cloud.Some(subnetID)
		return s.collection.Create(ctx, spec)
	})
}

// Update implements [cloud.Store]. Neutron takes a fixed IP only together with its port.
func (s floatingIPStore) Update(ctx context.Context, current, change cloud.FloatingIP) (cloud.FloatingIP, error) {
	if change.FixedIP.Set && !change.PortID.Set {
		change.PortID = current.PortID
	}
	body := s.toWire(change)
	if len(s.api.attributesOf(ctx, current.Region, body)) > 0 {
		body.QoSPolicyID = current.QoSPolicyID // Neutron 21 drops a policy that an update does not repeat
	}
	updated, err := s.put(ctx, current, body, change.Tags)
	// Neutron binds the address again at each update, and cannot choose among a port's several fixed IPs.
	// The binding is sent only then, because it would undo a move that was made since our read.
	if cloud.HasReason(err, cloud.ReasonSeveralAddresses) && !change.PortID.Set && current.PortID.Value != "" {
		change.FixedIP = current.FixedIP
		change.PortID = current.PortID
		return s.Update(ctx, current, change)
	}
	return updated, err
}
