package ovh

import (
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/retry"
)

// OVHcloud gathers some listings from every region, so one dead region can silence them. Such a failure says
// nothing about the region that is being worked in.

// acrossRegions reads a listing of all regions. Neither its failure nor its Retry-After counts against ours.
func acrossRegions[V any](ctx context.Context, b *Backend, read func(context.Context) (V, error)) (V, error) {
	value, err := read(retry.WithThrottle(ctx, &b.globalThrottle))
	if err = unproven(err); cloud.Is(err, cloud.NoAnswer) {
		err = cloud.Fail(cloud.NotReady, "OVHcloud's listing of all regions is unavailable", "%s", err).
			WithOutcome(cloud.NotSent).Adding("Another region may be down. Run this again once it is back. %s", workaround)
	}
	return value, err
}

// briefly is acrossRegions for a listing that the caller can do without. It gets a short wait, and after
// a failure none for a while. The failure is [cloud.NotReady].
func briefly[V any](ctx context.Context, b *Backend, path string, read func(context.Context) (V, error)) (value V, err error) {
	if last, failed := b.silent.get(path); failed && time.Since(last.at) < b.timeouts.Reprobe() {
		return value, last.err
	}
	bounded, cancel := context.WithTimeout(ctx, b.timeouts.Read()/3)
	defer cancel()
	if value, err = acrossRegions(bounded, b, read); cloud.Is(err, cloud.NotReady) && ctx.Err() == nil {
		b.silent.set(path, silence{time.Now(), err})
	}
	return value, err
}

type silence struct {
	at  time.Time
	err error
}
