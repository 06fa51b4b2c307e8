// Package retry derives every wait from one setting, and repeats work with backoff.
package retry

import (
	"context"
	"math"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-holdfast/internal/cloud"
)

// Timeouts is how long a region may stay silent before it counts as down: the provider's outage_timeout.
type Timeouts time.Duration

// Default keeps a plan through an outage under half a minute.
const Default = Timeouts(15 * time.Second)

// Read bounds one read, with its retries.
func (p Timeouts) Read() time.Duration { return time.Duration(p) }

// Write bounds the wait for the reply to one write.
func (p Timeouts) Write() time.Duration { return 8 * p.Read() }

// Race bounds the wait for another object to appear or to get out of the way.
func (p Timeouts) Race() time.Duration { return 8 * p.Read() }

// LateCreate is how long a create that got no reply is assumed to be still running.
func (p Timeouts) LateCreate() time.Duration { return 4 * p.Read() }

// Reprobe is how long a failure is remembered before the cloud is asked again.
func (p Timeouts) Reprobe() time.Duration { return 2 * p.Read() }

// Settle is how long an API whose reads lag gets to catch up.
func (p Timeouts) Settle() time.Duration { return p.Read() / 8 }

// Pauses yields growing, jittered pauses: by default from 0.1 s to 3 s.
func (p Timeouts) Pauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval:     p.Read() / 150,
		MaxInterval:         p.Read() / 5,
		Multiplier:          1.7,
		RandomizationFactor: 0.25,
	}
}

// minAttempts keeps one slow attempt from using up a whole window.
const minAttempts = 4

// Retry repeats attempt until it succeeds, and returns its last error otherwise. For each error,
// window says for how long errors like it are worth waiting out; 0 ends the retries.
func (p Timeouts) Retry(ctx context.Context, window func(error) time.Duration, attempt func() error) error {
	pauses := p.Pauses()
	var since time.Time
	var current time.Duration
	var previous error
	for attempts := 1; ; attempts++ {
		err := attempt()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil && previous != nil {
			return previous // says more than "timed out"
		}
		// A longer wait is not restarted by a passing fault within it.
		if allowed := window(err); allowed == 0 {
			return err
		} else if allowed > current {
			since, current = time.Now(), allowed
		}
		if window(err) == current {
			previous = err
		}
		if time.Since(since) >= current && attempts >= minAttempts || Sleep(ctx, pauses.NextBackOff()) != nil {
			return previous
		}
	}
}

// Await repeats check for as long as it reports [cloud.NotReady] and the context lasts. It waits out
// passing faults too, and for as long as lag, the denial of an object that is too new to show.
func (p Timeouts) Await(ctx context.Context, lag time.Duration, check func() error) error {
	return p.Retry(ctx, func(err error) time.Duration {
		switch cloud.Evidence(err).Class {
		case cloud.NotReady:
			return math.MaxInt64
		case cloud.NoAnswer:
			return p.Race()
		case cloud.NotFound, cloud.Detached:
			return lag
		default:
			return 0
		}
	}, check)
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
