package view

import (
	"context"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/retry"
)

// health remembers a dead region, so that it costs one wait and not one per object.
// Only reads count against a region: a write can fail for its content alone.
type health struct {
	timeouts retry.Timeouts

	mu       sync.Mutex
	answers  int
	failure  *cloud.Error
	probeAt  time.Time
	inFlight map[*context.CancelFunc]bool
}

// readsPerFault bounds the attempts at a read that fails while the region answers others.
const readsPerFault = 2

// read runs a read unless the region is known to be down, and learns from the outcome.
func (h *health) read(ctx context.Context, read func(context.Context) error) error {
	var err error
	for range readsPerFault {
		var alive bool
		if alive, err = h.attempt(ctx, read); !alive || !cloud.Is(err, cloud.NoAnswer) {
			break
		}
	}
	return err
}

func (h *health) attempt(ctx context.Context, read func(context.Context) error) (alive bool, err error) {
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()

	h.mu.Lock()
	if h.failure != nil {
		if time.Now().Before(h.probeAt) {
			defer h.mu.Unlock()
			return false, h.failure
		}
		h.probeAt = time.Now().Add(h.timeouts.Reprobe()) // this read is the probe; the others do not wait for it
	}
	if h.inFlight == nil {
		h.inFlight = map[*context.CancelFunc]bool{}
	}
	h.inFlight[&cancel] = true
	answersBefore := h.answers
	h.mu.Unlock()

	err = read(attempt)

	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.inFlight, &cancel)
	switch {
	case !cloud.Is(err, cloud.NoAnswer):
		h.answers++
		h.failure = nil
		return true, err
	case ctx.Err() != nil:
		return false, err
	case attempt.Err() != nil && h.failure != nil:
		return false, h.failure
	case h.answers != answersBefore:
		return true, err
	}
	h.failure, h.probeAt = cloud.Evidence(err).WithOutcome(cloud.NotSent), time.Now().Add(h.timeouts.Reprobe())
	for other := range h.inFlight {
		(*other)()
	}
	return false, h.failure
}

// down is the reason not to send anything now, if there is one.
func (h *health) down() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failure != nil && time.Now().Before(h.probeAt) {
		return h.failure
	}
	return nil
}
