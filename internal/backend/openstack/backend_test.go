package openstack

import "testing"

func TestOnlyOVHcloudIsThrottledByDefault(t *testing.T) {
	for keystone, want := range map[string]int64{
		"https://auth.cloud.ovh.net/v3/": 20, "https://auth.cloud.ovh.us/v3/": 20, "https://keystone.example.com/ovh.net/v3/": 0,
	} {
		if got := defaultRate(keystone); got != want {
			t.Errorf("%s: %d requests a second, want %d", keystone, got, want)
		}
	}
}
