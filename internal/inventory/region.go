package inventory

import (
	"context"
	"slices"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/pace"
)

// Region is the view of one region. It is the presence package's witness.
type Region struct {
	Name    string
	Session *Session

	health    health
	landmarks memo.Table[memo.Only, []cloud.Ref]
	survivors memo.Table[cloud.Ref, bool]
	externals memo.Table[memo.Only, []cloud.Network]

	mu      sync.Mutex
	shelves map[cloud.Kind]anyShelf
	// writes counts our own writes. What was read before one is not used after it.
	writes int
	// asks counts the reads since the last write.
	asks   int
	made   map[cloud.Ref]bool
	doomed map[cloud.Ref]bool
	doubt  error
}

func newRegion(session *Session, name string) *Region {
	region := &Region{
		Name: name, Session: session, health: health{pace: session.Pace},
		shelves: map[cloud.Kind]anyShelf{}, made: map[cloud.Ref]bool{}, doomed: map[cloud.Ref]bool{},
	}
	region.survivors.KeepError = func(error) time.Duration { return session.Pace.Reprobe() }
	return region
}

// Project is the credentials' project.
func (r *Region) Project(ctx context.Context) (string, error) { return r.Session.Backend.Project(ctx) }

// See returns nil if the region shows the landmark right now.
func (r *Region) See(ctx context.Context, landmark cloud.Ref) error {
	return r.health.read(ctx, func(ctx context.Context) error { return r.Session.Backend.See(ctx, r.Name, landmark) })
}

// Settle waits for an API whose reads lag.
func (r *Region) Settle(ctx context.Context) error {
	if !r.Session.Backend.Traits().Eventual {
		return nil
	}
	return pace.Sleep(ctx, r.Session.Pace.Settle())
}

// SeeElder returns nil if the region lists a network of the project that is older than this process, and
// that no other region shows, as one behind the same database would.
func (r *Region) SeeElder(ctx context.Context) error {
	project, err := r.Project(ctx)
	if err != nil {
		return err
	}
	networks, err := Of[cloud.Network](r).List(ctx, cloud.Query{ProjectID: project})
	if err != nil {
		return err
	}
	elder := slices.IndexFunc(networks, func(network cloud.Network) bool {
		return network.ProjectID == project && network.Created.Before(r.Session.started)
	})
	regions, err := r.Session.AllRegions(ctx)
	if err != nil {
		return err
	}
	if elder < 0 || slices.ContainsFunc(AskAll(regions, func(other *Region) (bool, error) {
		return other != r && other.See(ctx, cloud.Ref{Kind: cloud.KindNetwork, ID: networks[elder].ID}) == nil, nil
	}), func(shown Answer[bool]) bool { return shown.Value }) {
		return &cloud.Error{Class: cloud.NotFound, Cause: "no older network"}
	}
	return r.See(ctx, cloud.Ref{Kind: cloud.KindNetwork, ID: networks[elder].ID})
}

// Landmarks are fetched once per process.
func (r *Region) Landmarks(ctx context.Context) ([]cloud.Ref, error) {
	return r.landmarks.Get(ctx, memo.Only{}, func(ctx context.Context) (found []cloud.Ref, err error) {
		err = r.health.read(ctx, func(ctx context.Context) (err error) {
			found, err = r.Session.Backend.Landmarks(ctx, r.Name)
			return err
		})
		return found, err
	})
}

// AllLost reports whether the region denies each of the landmarks. It asks once per process, and a
// failure to answer does not count against the region.
func (r *Region) AllLost(ctx context.Context, landmarks []cloud.Ref) bool {
	for _, landmark := range landmarks {
		if survives, err := r.survivors.Get(ctx, landmark, r.survival(landmark)); survives || err != nil {
			return false
		}
	}
	return true
}

// CheckAhead starts the request that AllLost will most likely need.
func (r *Region) CheckAhead(ctx context.Context, landmarks []cloud.Ref) {
	if len(landmarks) > 0 {
		r.survivors.Start(ctx, landmarks[0], r.survival(landmarks[0]))
	}
}

func (r *Region) survival(landmark cloud.Ref) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		if err := r.health.down(); err != nil {
			return false, err
		}
		err := r.Session.Backend.See(ctx, r.Name, landmark)
		if cloud.Is(err, cloud.NotFound) {
			return false, nil
		}
		return err == nil, err
	}
}

// Serving returns nil if an empty list from this region can be believed.
func (r *Region) Serving(ctx context.Context) error {
	if err := r.Trouble(); err != nil {
		return err
	}
	_, err := r.Landmarks(ctx)
	return err
}

// Trouble is what this process already knows against the region. It makes no request.
func (r *Region) Trouble() error {
	if err := r.health.down(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.doubt
}

// Doubt records that the region answers, but not from the database that it used to.
func (r *Region) Doubt(reason error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.doubt = reason
}

// ExternalNetworks are fetched once per process, or again if fresh is set.
func (r *Region) ExternalNetworks(ctx context.Context, fresh bool) ([]cloud.Network, error) {
	r.externals.Forget(memo.Only{}, func([]cloud.Network) bool { return fresh })
	return r.externals.Get(ctx, memo.Only{}, func(ctx context.Context) ([]cloud.Network, error) {
		networks, err := Of[cloud.Network](r).List(ctx, cloud.Query{External: true})
		return cloud.Where(networks, func(network cloud.Network) bool { return network.External.Value }), err
	})
}

// Made reports whether this process created the object, so that nobody else can have built on it yet.
func (r *Region) Made(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.made[ref]
}

// Doom records that the plan being made deletes the object on behalf of another resource.
func (r *Region) Doom(ref cloud.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.doomed[ref] = true
}

// Doomed reports whether Doom was called for the object.
func (r *Region) Doomed(ref cloud.Ref) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.doomed[ref]
}
