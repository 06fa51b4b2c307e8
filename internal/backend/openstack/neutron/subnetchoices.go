package neutron

import "terraform-provider-holdfast/internal/cloud"

// onFirstFreeSubnet creates an object on each subnet in turn, until one is neither full nor unknown.
// Both refusals prove that nothing was created.
func onFirstFreeSubnet[T cloud.Object](subnetIDs []string, create func(subnetID string) (T, error)) (object T, err error) {
	for _, subnetID := range subnetIDs {
		if object, err = create(subnetID); !cloud.HasReason(err, cloud.ReasonExhausted) && !cloud.HasReason(err, cloud.ReasonMissingTarget) {
			break
		}
	}
	return object, err
}
