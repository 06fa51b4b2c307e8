package neutron

import "terraform-provider-holdfast/internal/cloud"

type wireAddressScope struct {
	wireMeta
	IPVersion count `json:"ip_version,omitzero"`
	Shared    flag  `json:"shared,omitzero"`
}

func (api *API) addressScopeStore() collection[cloud.AddressScope, wireAddressScope] {
	return collection[cloud.AddressScope, wireAddressScope]{
		api: api, path: "address-scopes", singular: "address_scope", missing: "AddressScopeNotFound", untagged: true,
		fromWire: func(w wireAddressScope) cloud.AddressScope {
			return cloud.AddressScope{IPVersion: w.IPVersion, Shared: w.Shared}
		},
		toWire: func(s cloud.AddressScope) wireAddressScope {
			return wireAddressScope{labels(s.Meta), s.IPVersion, s.Shared}
		},
	}
}
