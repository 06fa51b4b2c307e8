package lifecycle

import (
	"cmp"
	"context"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
)

// patience says how long each kind of failure of a repeatable write is waited out.
func (s *subject[T]) patience(race, lag time.Duration) func(error) time.Duration {
	pace := s.env.Session.Pace
	return func(err error) time.Duration {
		switch evidence := cloud.Evidence(err); {
		case cloud.Is(err, cloud.InUse, cloud.NotReady):
			return race
		case cloud.Is(err, cloud.NotFound):
			return lag
		case evidence.Class != cloud.NoAnswer, s.region.Trouble() != nil:
			return 0
		case evidence.Fate == cloud.Crashed:
			return pace.Read() / 30
		default:
			return pace.Read()
		}
	}
}

// limited bounds an operation by its timeout, and says how long an ordering race is waited out.
func (m *managed[T]) limited(ctx context.Context, values field.Values, operation string) (_ context.Context, race time.Duration, cancel context.CancelFunc) {
	configured, _ := time.ParseDuration(field.Split(values[timeoutsName]).Text(operation)) // validated; 0 if unset
	ctx, cancel = context.WithTimeout(ctx, cmp.Or(configured, defaultTimeout))
	// The wait ends early, so that the timeout does not cut its last request off.
	pace := m.env.Session.Pace
	return ctx, cmp.Or(configured-min(configured/2, pace.Read()), pace.Race()), cancel
}
