// Package retry derives the waits from one setting, and repeats work with backoff.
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

// DefaultReadLag is how far reads may lag behind writes, unless the provider's read_lag says otherwise.
const DefaultReadLag = 30 * time.Second

// Read bounds one read, with its retries.
func (t Timeouts) Read() time.Duration { return time.Duration(t) }

// Write bounds the wait for the reply to one write.
func (t Timeouts) Write() time.Duration { return 8 * t.Read() }

// Race bounds the wait for another object to appear or to get out of the way.
func (t Timeouts) Race() time.Duration { return 8 * t.Read() }

// LateCreate is how long a create that got no reply is assumed to be still running.
func (t Timeouts) LateCreate() time.Duration { return 4 * t.Read() }

// Reprobe is how long a failure is remembered before the cloud is asked again.
func (t Timeouts) Reprobe() time.Duration { return 2 * t.Read() }

// Handover is how long a write waits for its address or key after this process last gave one up.
func (t Timeouts) Handover() time.Duration { return 2 * t.Read() }

// Recent is how long an answer serves for the check before a write.
func (t Timeouts) Recent() time.Duration { return t.Read() / 5 }

// Settle is how long an API whose reads lag gets to catch up.
func (t Timeouts) Settle() time.Duration { return t.Read() / 8 }

// Pauses yields growing, jittered pauses: by default from 0.1 s to 3 s.
func (t Timeouts) Pauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval:     t.Read() / 150,
		MaxInterval:         t.Read() / 5,
		Multiplier:          1.7,
		RandomizationFactor: 0.25,
	}
}

// minAttempts keeps one slow attempt from using up a whole window.
const minAttempts = 4

// Retry repeats attempt until it succeeds, and returns its last error otherwise. For each error,
// window says for how long errors like it are worth waiting out; 0 ends the retries.
func (t Timeouts) Retry(ctx context.Context, window func(error) time.Duration, attempt func() error) error {
	pauses := t.Pauses()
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
		allowed := window(err)
		if allowed == 0 {
			return err
		}
		if allowed > current {
			since, current = time.Now(), allowed
		}
		if allowed == current || previous == nil {
			previous = err
		}
		if time.Since(since) >= current && attempts >= minAttempts || Sleep(ctx, pauses.NextBackOff()) != nil {
			return previous
		}
	}
}

// Await repeats check for as long as it reports [cloud.NotReady] and the context lasts. It waits out
// passing faults too, and for as long as lag, the denial of an object that is too new to show.
func (t Timeouts) Await(ctx context.Context, lag time.Duration, check func() error) error {
	return t.Retry(ctx, func(err error) time.Duration {
		switch cloud.Evidence(err).Class {
		case cloud.NotReady:
			return math.MaxInt64
		case cloud.NoAnswer:
			return t.Race()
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
