package contract

import (
	"net/http"
	"testing"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// The statuses follow from the exceptions' base classes in neutron-lib.
func TestRefusalsThatLookLikeOutages(t *testing.T) {
	t.Parallel()
	c := Fake(t, fakecloud.Options{Regions: []string{GRA}})
	store := storeOf[cloud.Network](t, connect(t, c, "HOLDFAST_OUTAGE_TIMEOUT=1s"))
	const words = "Its own words."
	for name, refusal := range map[string]struct {
		fault faultproxy.Fault
		want  cloud.Class
	}{
		"no segment":      {faultproxy.NeutronError(http.StatusServiceUnavailable, "NoNetworkAvailable", words), cloud.Invalid},
		"a full pool":     {faultproxy.NeutronError(http.StatusInternalServerError, "SubnetAllocationError", words), cloud.Invalid},
		"no transparency": {faultproxy.NeutronError(http.StatusInternalServerError, "VlanTransparencyDriverError", words), cloud.Unsupported},
		"no plugin": {
			faultproxy.Answer(http.StatusNotImplemented, `{"NotImplementedError": {"type": "NotImplementedError", "message": "`+words+`"}}`), cloud.Unsupported,
		},
	} {
		c.Heal()
		c.Add(faultproxy.Rule{Region: GRA, Fault: refusal.fault})
		_, err := store.Create(t.Context(), cloud.Stub[cloud.Network](GRA, ""))
		class(t, name, err, refusal.want)
		Contains(t, err.Error(), words)
		_, err = store.Get(t.Context(), cloud.Stub[cloud.Network](GRA, "x"))
		class(t, name+" in answer to a read", err, cloud.NoAnswer)
	}
}
