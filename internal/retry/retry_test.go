package retry

import (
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
