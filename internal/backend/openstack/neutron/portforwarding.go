package neutron

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

type wirePortForwarding struct {
	wireMeta
	Protocol     text  `json:"protocol,omitzero"`
	ExternalPort count `json:"external_port,omitzero"`
	InternalPort count `json:"internal_port,omitzero"`
	PortID       text  `json:"internal_port_id,omitzero"`
	Address      text  `json:"internal_ip_address,omitzero"`
}

type wireForwardingIP struct {
	wireMeta
	Forwardings cloud.Opt[[]wirePortForwarding] `json:"port_forwardings"`
}

type portForwardingStore struct {
	nested[cloud.PortForwarding, wirePortForwarding, wireForwardingIP]
}

func (api *API) portForwardingStore() portForwardingStore {
	type floatingIP = family[cloud.PortForwarding, wirePortForwarding]
	return portForwardingStore{nested[cloud.PortForwarding, wirePortForwarding, wireForwardingIP]{
		abridged:  true,
		setParent: func(f *cloud.PortForwarding, id string) { f.FloatingIPID = id },
		parents: collection[floatingIP, wireForwardingIP]{
			api: api, path: "floatingips", singular: "floatingip", missing: "FloatingIPNotFound",
			fromWire: func(w wireForwardingIP) floatingIP { return floatingIP{children: w.Forwardings} },
		},
		children: collection[cloud.PortForwarding, wirePortForwarding]{
			api: api, path: "port_forwardings", singular: "port_forwarding", missing: "PortForwardingNotFound",
			fromWire: func(w wirePortForwarding) cloud.PortForwarding {
				return cloud.PortForwarding{
					Protocol: w.Protocol, ExternalPort: cloud.Some(w.ExternalPort.Value), InternalPort: cloud.Some(w.InternalPort.Value), PortID: w.PortID, Address: w.Address,
				}
			},
			toWire: func(f cloud.PortForwarding) wirePortForwarding {
				return wirePortForwarding{labels(f.Meta), f.Protocol, f.ExternalPort, f.InternalPort, f.PortID, f.Address}
			},
		},
	}}
}

// WithNaturalKey implements [cloud.Tokenless]. A forwarding's description is an extension of its own.
func (portForwardingStore) WithNaturalKey(_ context.Context, spec cloud.PortForwarding) (cloud.PortForwarding, error) {
	return spec, nil
}

// Offers implements [cloud.Offering].
func (s portForwardingStore) Offers(ctx context.Context, region string, asked cloud.PortForwarding) error {
	if asked.Description.Value == "" {
		return nil
	}
	return s.children.api.requireFor(ctx, region, wireAttribute{"description", "floating-ip-port-forwarding-description"})
}
