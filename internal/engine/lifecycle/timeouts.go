package lifecycle

import (
	"cmp"
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// retryWindow says how long each kind of failure of a repeatable write is waited out.
func (s *instance[T]) retryWindow(race, lag time.Duration) func(error) time.Duration {
	timeouts := s.env.Session.Timeouts
	return func(err error) time.Duration {
		switch evidence := cloud.Evidence(err); {
		case cloud.Is(err, cloud.InUse, cloud.NotReady):
			return race
		case cloud.Is(err, cloud.NotFound):
			return lag
		case evidence.Class != cloud.NoAnswer, s.region.KnownFault() != nil:
			return 0
		case evidence.Outcome == cloud.Crashed:
			return timeouts.Read() / 30
		default:
			return timeouts.Read()
		}
	}
}

// limited bounds an operation by its timeout, and says how long an ordering race is waited out.
func (m *managed[T]) limited(ctx context.Context, values field.Values, operation string) (_ context.Context, race time.Duration, cancel context.CancelFunc) {
	configured, _ := time.ParseDuration(field.Split(values[timeoutsName]).Text(operation)) // validated; 0 if unset
	ctx, cancel = context.WithTimeout(ctx, cmp.Or(configured, defaultTimeout))
	// The wait ends early, so that the timeout does not cut its last request off.
	timeouts := m.env.Session.Timeouts
	return ctx, cmp.Or(configured-min(configured/2, timeouts.Read()), timeouts.Race()), cancel
}
