package view

import (
	"context"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// Region is the view of one region. It is the presence package's witness.
type Region struct {
	Name    string
	Session *Session

	health    health
	landmarks memo.Table[memo.Only, []cloud.Ref]
	survivors memo.Table[cloud.Ref, bool]
	externals memo.Table[memo.Only, []cloud.Network]

	mu          sync.Mutex
	collections map[cloud.Kind]anyCollection
	// writes counts our own writes. What was read before one is not used after it.
	writes int
	// asks counts the reads since the last write.
	asks            int
	created         map[cloud.Ref]bool
	deletionPlanned map[cloud.Ref]bool
	wrongDatabase   error
}

func newRegion(session *Session, name string) *Region {
	region := &Region{
		Name: name, Session: session, health: health{timeouts: session.Timeouts},
		collections: map[cloud.Kind]anyCollection{}, created: map[cloud.Ref]bool{}, deletionPlanned: map[cloud.Ref]bool{},
	}
	region.survivors.KeepError = func(error) time.Duration { return session.Timeouts.Reprobe() }
	return region
}

// Project is the credentials' project.
func (r *Region) Project(ctx context.Context) (string, error) { return r.Session.Backend.Project(ctx) }

// Serving returns nil if an empty list from this region can be believed.
func (r *Region) Serving(ctx context.Context) error {
	if err := r.KnownFault(); err != nil {
		return err
	}
	_, err := r.Landmarks(ctx)
	return err
}

// KnownFault is what this process already knows against the region. It makes no request.
func (r *Region) KnownFault() error {
	if err := r.health.down(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wrongDatabase
}

// MarkWrongDatabase records that the region answers, but not from the database that it used to.
func (r *Region) MarkWrongDatabase(reason error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrongDatabase = reason
}

// ExternalNetworks are fetched once per process, or again if fresh is set.
func (r *Region) ExternalNetworks(ctx context.Context, fresh bool) ([]cloud.Network, error) {
	r.externals.Forget(memo.Only{}, func([]cloud.Network) bool { return fresh })
	return r.externals.Get(ctx, memo.Only{}, func(ctx context.Context) ([]cloud.Network, error) {
		networks, err := Of[cloud.Network](r).List(ctx, cloud.Query{External: true})
		return cloud.Where(networks, func(network cloud.Network) bool { return network.External.Value }), err
	})
}
