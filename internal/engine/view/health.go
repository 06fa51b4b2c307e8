package view

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/retry"
)

// health remembers a dead service, so that it costs one wait and not one per object. Only reads that
// something needs count against it: a write can fail for its content alone.
type health struct {
	timeouts retry.Timeouts

	mu      sync.Mutex
	answers int
	failure *cloud.Error
	probeAt time.Time
	// silence is an optional read's timeout, with no answer since. The next read gets less time.
	silence  *cloud.Error
	inFlight map[*context.CancelFunc]bool
}

// readsPerFault bounds the attempts at a read that fails while the service answers others.
const readsPerFault = 2

// read runs a read unless the service is known to be down, and learns from the outcome.
func (h *health) read(ctx context.Context, read func(context.Context) error) error {
	var err error
	for range readsPerFault {
		var alive bool
		if alive, err = h.attempt(ctx, read); !alive || !cloud.Is(err, cloud.NoAnswer) || cloud.IsOptional(ctx) {
			break
		}
	}
	return err
}

func (h *health) attempt(ctx context.Context, read func(context.Context) error) (alive bool, err error) {
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()
	answersBefore, err := h.begin(&cancel, cloud.IsOptional(ctx))
	if err != nil {
		return false, err
	}
	if !cloud.IsOptional(ctx) && h.silent() {
		defer time.AfterFunc(h.timeouts.Read()/3, h.giveUpIfSilent).Stop()
	}

	err = read(attempt)

	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.inFlight, &cancel)
	switch {
	case !cloud.Is(err, cloud.NoAnswer):
		h.answers++
		h.failure, h.silence = nil, nil
		return true, err
	case ctx.Err() != nil:
		return false, err
	case attempt.Err() != nil && h.failure != nil:
		return false, h.failure
	case h.answers != answersBefore:
		return true, err
	case cloud.IsOptional(ctx):
		if evidence := cloud.Evidence(err); evidence.Outcome == cloud.Running {
			h.silence = evidence
		}
		return false, err
	}
	h.markDown(err)
	return false, h.failure
}

// begin registers a read, unless the service is down and it is not yet time to probe.
func (h *health) begin(cancel *context.CancelFunc, optional bool) (answers int, _ error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failure != nil {
		if optional || time.Now().Before(h.probeAt) {
			return 0, h.failure
		}
		h.probeAt = time.Now().Add(h.timeouts.Reprobe()) // this read is the probe; the others do not wait for it
	}
	if h.inFlight == nil {
		h.inFlight = map[*context.CancelFunc]bool{}
	}
	h.inFlight[cancel] = true
	return h.answers, nil
}

// markDown ends the reads that still wait. The caller holds the mutex.
func (h *health) markDown(err error) {
	h.failure, h.probeAt, h.silence = aboutTheService(err), time.Now().Add(h.timeouts.Reprobe()), nil
	for cancel := range h.inFlight {
		(*cancel)()
	}
}

func (h *health) silent() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.silence != nil
}

func (h *health) giveUpIfSilent() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.silence != nil {
		h.markDown(h.silence)
	}
}

// blameIfNeverAnswered counts an optional read that something has waited for, if the service has answered nothing at all.
func (h *health) blameIfNeverAnswered(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.answers == 0 && h.failure == nil && cloud.Is(err, cloud.NoAnswer) {
		h.markDown(err)
	}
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

var requestLine = regexp.MustCompile(`\b(?:GET|POST) (?:https?://([^/\s]+))?/\S*[^\s:.]`)

// aboutTheService words one request's failure for all objects, which have nothing to do with its path.
func aboutTheService(err error) *cloud.Error {
	failure := cloud.Evidence(err).WithOutcome(cloud.NotSent)
	failure.Detail = requestLine.ReplaceAllStringFunc(failure.Detail, func(line string) string {
		return "a request to " + cmp.Or(requestLine.FindStringSubmatch(line)[1], "the API")
	})
	if rest, starts := strings.CutPrefix(failure.Detail, "a request"); starts {
		failure.Detail = "A request" + rest
	}
	return failure
}
