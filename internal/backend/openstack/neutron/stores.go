package neutron

import "terraform-provider-holdfast/internal/cloud"

func (api *API) newStores() []cloud.AnyStore {
	return []cloud.AnyStore{
		api.networkStore(), api.subnetStore(), api.portStore(), api.shareStore(),
		api.routerStore(), interfaceStore{api.portStore()}, routeStore{api.routerStore().collection},
		api.floatingIPStore(), associationStore{api.floatingIPStore()},
		api.groupStore(), api.ruleStore(),
	}
}
