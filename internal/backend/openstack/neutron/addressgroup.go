package neutron

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

type wireAddressGroup struct {
	wireMeta
	Addresses texts `json:"addresses,omitzero"`
}

type addressGroupStore struct {
	collection[cloud.AddressGroup, wireAddressGroup]
}

func (api *API) addressGroupStore() addressGroupStore {
	return addressGroupStore{collection[cloud.AddressGroup, wireAddressGroup]{
		api: api, path: "address-groups", singular: "address_group", missing: "AddressGroupNotFound", untagged: true,
		fromWire: func(w wireAddressGroup) cloud.AddressGroup { return cloud.AddressGroup{Addresses: sorted(w.Addresses)} },
		toWire:   func(g cloud.AddressGroup) wireAddressGroup { return wireAddressGroup{labels(g.Meta), g.Addresses} },
	}}
}

// Update implements [cloud.Store].
func (s addressGroupStore) Update(ctx context.Context, current, change cloud.AddressGroup) (_ cloud.AddressGroup, err error) {
	if change.Addresses.Set {
		if current, err = s.setAddresses(ctx, current, change.Addresses.Value); err != nil {
			return current, err
		}
	}
	change.Addresses = texts{}
	return s.collection.Update(ctx, current, change)
}

// setAddresses reads first, as Neutron refuses to add or remove an address twice. It adds before it removes,
// so that traffic that both the old and the new addresses allow keeps flowing.
func (s addressGroupStore) setAddresses(ctx context.Context, known cloud.AddressGroup, wanted []string) (cloud.AddressGroup, error) {
	group, err := s.Get(ctx, known)
	send := func(action string, addresses []string) {
		if err == nil && len(addresses) > 0 {
			group, err = s.one(ctx, s.action(known.Region, known.ID, action, wireAddressGroup{Addresses: cloud.Some(addresses)}), known.ID)
		}
	}
	send("add_addresses", without(wanted, group.Addresses.Value))
	send("remove_addresses", without(group.Addresses.Value, wanted))
	return group, err
}
