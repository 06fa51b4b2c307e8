package neutron

import "terraform-provider-holdfast/internal/cloud"

func (api *API) newStores() []cloud.AnyStore {
	return []cloud.AnyStore{
		api.networkStore(), api.subnetStore(), api.portStore(), api.shareStore(),
		api.routerStore(), interfaceStore{api.portStore()}, routeStore{api.routerStore().collection},
		api.floatingIPStore(), associationStore{api.floatingIPStore()},
		api.groupStore(), api.ruleStore(), api.portGroupsStore(), api.addressGroupStore(),
		api.addressScopeStore(), api.subnetPoolStore(), api.segmentStore(), api.trunkStore(), api.portForwardingStore(), api.rbacStore(),
		api.qosPolicyStore(), api.bandwidthLimitStore(), api.dscpMarkingStore(), api.minimumBandwidthStore(),
	}
}
