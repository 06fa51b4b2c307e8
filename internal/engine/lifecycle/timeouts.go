package lifecycle

import (
	"cmp"
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/retry"
)

// retryWindow says how long each kind of failure of a repeatable write is waited out.
func (s *instance[T]) retryWindow(race, lag time.Duration) func(error) time.Duration {
	timeouts := s.env.Session.Timeouts
	return func(err error) time.Duration {
		switch evidence := cloud.Evidence(err); {
		case s.isRace(evidence):
			return race
		case cloud.Is(err, cloud.NotFound):
			return lag
		case evidence.Class != cloud.NoAnswer, s.service.KnownFault() != nil:
			return 0
		case evidence.Outcome == cloud.Crashed:
			return timeouts.Read() / 30
		default:
			return timeouts.Read()
		}
	}
}

// isRace reports a failure that another resource of this run may be about to remove the cause of.
func (s *instance[T]) isRace(evidence *cloud.Error) bool {
	if evidence.Reason == cloud.ReasonTaken {
		return s.region.HandoverPossible()
	}
	return cloud.Is(evidence, cloud.InUse, cloud.NotReady) && evidence.Reason != cloud.ReasonContradiction
}

// limited bounds an operation by its timeout, and says how long an ordering race is waited out.
func (m *managed[T]) limited(ctx context.Context, values field.Values, operation string) (_ context.Context, race time.Duration, cancel context.CancelFunc) {
	configured, _ := time.ParseDuration(field.Split(values[timeoutsName]).Text(operation)) // validated; 0 if unset
	ctx, cancel = context.WithTimeout(ctx, cmp.Or(configured, defaultTimeout))
	if operation != "read" {
		ctx = retry.WaitingOutThrottling(ctx)
	}
	// The wait ends early, so that the timeout does not cut its last request off.
	timeouts := m.env.Session.Timeouts
	return ctx, cmp.Or(configured-min(configured/2, timeouts.Read()), timeouts.Race()), cancel
}
