package faultproxy

import (
	"net/http"

	"terraform-provider-holdfast/internal/testing/fakecloud"
)

// Fronting is all the faces of a fake cloud.
func Fronting(fake *fakecloud.Cloud, regions []string) Upstream {
	upstream := Upstream{Keystone: fake.Keystone(), Neutron: map[string]http.Handler{}, Neighbours: map[Endpoint]http.Handler{}, OVH: fake.OVH()}
	for _, region := range regions {
		upstream.Neutron[region] = fake.Neutron(region)
		for _, service := range fakecloud.Neighbours {
			upstream.Neighbours[Endpoint{region, service}] = fake.Neighbour(service, region)
		}
	}
	return upstream
}
