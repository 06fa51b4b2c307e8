package neutron

import (
	"context"
	"net/http"

	"terraform-provider-holdfast/internal/cloud"
)

type qosPolicy = wireMeta

// gatewayPolicies are the names of the QoS policies behind OVHcloud's gateway sizes.
var gatewayPolicies = map[string]string{
	"s": "small_router", "m": "medium_router", "l": "large_router", "xl": "xl_router", "2xl": "2xl_router", "3xl": "3xl_router",
}

func (s routerStore) qosPolicies(ctx context.Context, region string) ([]qosPolicy, error) {
	return s.backend.policies.Get(ctx, region, func(ctx context.Context) (all []qosPolicy, err error) {
		r := request{method: http.MethodGet, region: region, path: []string{"qos", "policies"}}
		err = pages(ctx, s.backend, r, nil, func(_ answer, _ bool, page []qosPolicy) { all = append(all, page...) })
		return all, err
	})
}

// sized leaves the size unset if the policies cannot be read, so that the stored one is kept.
func (s routerStore) sized(ctx context.Context, router cloud.Router) cloud.Router {
	policyID := router.GatewaySize.Value
	router.GatewaySize = cloud.Opt[string]{}
	if policyID == "" {
		return router
	}
	policies, _ := s.qosPolicies(ctx, router.Region)
	for _, policy := range policies {
		for size, name := range gatewayPolicies {
			if policy.ID == policyID && policy.Name.Value == name {
				router.GatewaySize = cloud.Some(size)
			}
		}
	}
	return router
}

func (s routerStore) policyFor(ctx context.Context, region string, size text) (text, error) {
	if !size.Set {
		return size, nil
	}
	policies, err := s.qosPolicies(ctx, region)
	if hasCause(err, causeNoSuchPath) {
		return size, lacksExtension("qos", "gateway_size")
	}
	if err != nil {
		return size, cloud.Unsent(err)
	}
	for _, policy := range policies {
		if policy.Name.Value == gatewayPolicies[size.Value] {
			return cloud.Some(policy.ID), nil
		}
	}
	return size, cloud.Fail(cloud.Unsupported, "this region has no gateways of that size",
		"Size %q is the QoS policy %q, which %s does not list. Choose another size, or leave it out.",
		size.Value, gatewayPolicies[size.Value], region).About("gateway_size")
}
