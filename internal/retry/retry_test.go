package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlowAttemptsAreStillRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		attempts := 0
		err := Default.Retry(t.Context(), func(error) time.Duration { return time.Second }, func() error {
			attempts++
			time.Sleep(time.Minute)
			return errors.New("lost")
		})
		if err == nil || attempts != 4 {
			t.Fatalf("%d attempts ended in %v, want 4 and the error", attempts, err)
		}
	})
}

// A window can shrink between two calls, as when the region turns out to be down meanwhile.
func TestAFailedLastAttemptIsNeverASuccess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		window, lost := time.Minute, errors.New("lost")
		err := Default.Retry(ctx, func(error) time.Duration {
			window -= time.Second
			return window
		}, func() error { return lost })
		if !errors.Is(err, lost) {
			t.Fatalf("got %v, want the attempt's error", err)
		}
	})
}
