package view

import (
	"context"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// Region is the view of one region: its services, its objects, and what this run does to them.
type Region struct {
	Name    string
	Session *Session

	externals memo.Table[memo.Only, []cloud.Network]

	mu          sync.Mutex
	services    map[cloud.Service]*Service
	collections map[cloud.Kind]anyCollection
	// writes counts our own writes. What was read before one is not used after it.
	writes int
	// asks counts the reads since the last write.
	asks  int
	notes map[note]bool
	// lastRelease is when this process last deleted or changed something, or else when it first met a conflict.
	lastRelease time.Time
}

func newRegion(session *Session, name string) *Region {
	return &Region{
		Name: name, Session: session,
		services: map[cloud.Service]*Service{}, collections: map[cloud.Kind]anyCollection{}, notes: map[note]bool{},
	}
}

// Project is the credentials' project.
func (r *Region) Project(ctx context.Context) (string, error) {
	return r.Session.Backend.Project(ctx, r.Name)
}

// Service is the view of one of the region's services.
func (r *Region) Service(name cloud.Service) *Service {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.services[name] == nil {
		r.services[name] = newService(r, name)
	}
	return r.services[name]
}

// Network is the service that all of Holdfast's own kinds are in.
func (r *Region) Network() *Service { return r.Service(cloud.ServiceNetwork) }

// ExternalNetworks are fetched once per process, or again if fresh is set.
func (r *Region) ExternalNetworks(ctx context.Context, fresh bool) ([]cloud.Network, error) {
	r.externals.Forget(memo.Only{}, func([]cloud.Network) bool { return fresh })
	return r.externals.Get(ctx, memo.Only{}, func(ctx context.Context) ([]cloud.Network, error) {
		networks, err := Of[cloud.Network](r).List(ctx, cloud.Query{External: true})
		return cloud.Where(networks, func(network cloud.Network) bool { return network.External.Value }), err
	})
}
