package view

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/retry"
)

// See returns nil if the region shows the landmark right now.
func (r *Region) See(ctx context.Context, landmark cloud.Ref) error {
	return r.health.read(ctx, func(ctx context.Context) error { return r.Session.Backend.See(ctx, r.Name, landmark) })
}

// Settle waits for an API whose reads lag.
func (r *Region) Settle(ctx context.Context) error {
	if !r.Session.Backend.Traits().Eventual {
		return nil
	}
	return retry.Sleep(ctx, r.Session.Timeouts.Settle())
}

// SeeOlderObject returns nil if the region lists a network of the project that is older than this process, and
// that no other region shows, as one behind the same database would.
func (r *Region) SeeOlderObject(ctx context.Context) error {
	project, err := r.Project(ctx)
	if err != nil {
		return err
	}
	networks, err := Of[cloud.Network](r).List(ctx, cloud.Query{ProjectID: project})
	if err != nil {
		return err
	}
	older := slices.IndexFunc(networks, func(network cloud.Network) bool {
		return network.ProjectID == project && network.Created.Before(r.Session.started)
	})
	regions, err := r.Session.AllRegions(ctx)
	if err != nil {
		return err
	}
	if older < 0 || slices.ContainsFunc(AskAll(regions, func(other *Region) (bool, error) {
		return other != r && other.See(ctx, cloud.Ref{Kind: cloud.KindNetwork, ID: networks[older].ID}) == nil, nil
	}), func(shown Answer[bool]) bool { return shown.Value }) {
		return &cloud.Error{Class: cloud.NotFound, Cause: "no older network"}
	}
	return r.See(ctx, cloud.Ref{Kind: cloud.KindNetwork, ID: networks[older].ID})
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
