package retry

import (
	"context"
	"sync"
	"time"
)

// Throttle remembers a Retry-After, so that no request goes out to that service before it has passed.
type Throttle struct {
	mu      sync.Mutex
	until   time.Time
	refusal error
}

// Pause holds all requests back for a while. refusal is the answer that asked for it.
func (t *Throttle) Pause(duration time.Duration, refusal error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(duration); until.After(t.until) {
		t.until, t.refusal = until, refusal
	}
}

// Wait sleeps until the pause is over. If that is after the deadline, it returns the refusal at once.
func (t *Throttle) Wait(ctx context.Context, deadline time.Time) error {
	for {
		t.mu.Lock()
		until, refusal := t.until, t.refusal
		t.mu.Unlock()
		if !time.Now().Before(until) {
			return nil
		}
		if until.After(deadline) || Sleep(ctx, time.Until(until)) != nil {
			return refusal
		}
	}
}

type (
	throttleKey struct{}
	deadlineKey struct{}
)

// WithThrottle makes the requests under ctx share a throttle.
func WithThrottle(ctx context.Context, throttle *Throttle) context.Context {
	return context.WithValue(ctx, throttleKey{}, throttle)
}

// ThrottleOf is the shared throttle, or a new one.
func ThrottleOf(ctx context.Context) *Throttle {
	if throttle, shared := ctx.Value(throttleKey{}).(*Throttle); shared {
		return throttle
	}
	return &Throttle{}
}

// WaitingOutThrottling lets requests obey a Retry-After for as long as ctx lasts now. It is for operations that
// write. A refresh holds its objects instead, so that it keeps no other region waiting.
func WaitingOutThrottling(ctx context.Context) context.Context {
	deadline, _ := ctx.Deadline()
	return context.WithValue(ctx, deadlineKey{}, deadline) // as a value it outlives context.WithoutCancel
}

// ThrottleDeadline is until when a request that starts now may wait for a Retry-After.
func (t Timeouts) ThrottleDeadline(ctx context.Context) time.Time {
	if deadline, _ := ctx.Value(deadlineKey{}).(time.Time); !deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(t.Read() * 3 / 2)
}
