package faultproxy

import (
	"net/http"
	"sync"

	"terraform-provider-holdfast/internal/testing/fakecloud"
)

// Fronting is all the faces of a fake cloud.
func Fronting(fake *fakecloud.Cloud, regions []string) Upstream {
	upstream := Upstream{Keystone: fake.Keystone(), Neutron: map[string]http.Handler{}, Neighbours: map[Endpoint]http.Handler{}, OVH: lazily(fake.OVH)}
	for _, region := range regions {
		upstream.Neutron[region] = lazily(func() http.Handler { return fake.Neutron(region) })
		for _, service := range fakecloud.Neighbours {
			upstream.Neighbours[Endpoint{region, service}] = lazily(func() http.Handler { return fake.Neighbour(service, region) })
		}
	}
	return upstream
}

// lazily builds a face when it is first asked, as most tests use few of them.
func lazily(build func() http.Handler) http.Handler {
	face := sync.OnceValue(build)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { face().ServeHTTP(w, r) })
}
