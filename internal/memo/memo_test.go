package memo

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

// counter is a fetch that takes a second, and gives the number of its call.
type counter struct {
	calls int
	err   error
}

func (c *counter) fetch(ctx context.Context) (int, error) {
	c.calls++
	time.Sleep(time.Second)
	return c.calls, errors.Join(c.err, ctx.Err())
}

func TestCallersShareOneFetchThatOutlivesTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table Table[Only, int]
		var c counter
		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err := table.Get(brief, Only{}, c.fetch)
		Equal(t, "whether the first gave up", errors.Is(err, context.DeadlineExceeded), true)

		values := make([]int, 3)
		var all sync.WaitGroup
		for i := range values {
			all.Go(func() { values[i], _ = table.Get(t.Context(), Only{}, c.fetch) })
		}
		all.Wait()
		Equal(t, "values", values, []int{1, 1, 1})
	})
}

func TestAFailureIsRememberedForAsLongAsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		callsAfter := func(table *Table[Only, int], pauses ...time.Duration) int {
			c := counter{err: errors.New("down")}
			for _, pause := range pauses {
				time.Sleep(pause)
				_, err := table.Get(t.Context(), Only{}, c.fetch)
				Equal(t, "whether it failed", errors.Is(err, c.err), true)
			}
			return c.calls
		}
		minute := func(error) time.Duration { return time.Minute }
		Equal(t, "calls by default", callsAfter(&Table[Only, int]{}, 0, 0), 2)
		Equal(t, "calls within the time", callsAfter(&Table[Only, int]{KeepError: minute}, 0, 59*time.Second), 1)
		Equal(t, "calls after it", callsAfter(&Table[Only, int]{KeepError: minute}, 0, time.Minute), 2)
	})
}

func TestAStaleValueIsFetchedAgainOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table Table[string, int]
		var c counter
		stale, _ := table.Get(t.Context(), "token", c.fetch)
		for range 3 {
			table.Forget("token", func(value int) bool { return value == stale })
			fresh, _ := table.Get(t.Context(), "token", c.fetch)
			Equal(t, "the value", fresh, 2)
		}
		other, _ := table.Get(t.Context(), "other", c.fetch)
		Equal(t, "another key's value", other, 3)
	})
}
