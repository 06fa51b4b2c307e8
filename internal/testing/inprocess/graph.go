package inprocess

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

const destroying = "destroy "

// step is a node of the graph. It ends once its work and the further steps which that returns have ended.
type step struct {
	// address is set for the visit of an instance.
	address string
	work    func() ([]*step, error)

	waits int
	next  []*step
}

func visit(address string, work func() error) *step {
	return &step{address: address, work: func() ([]*step, error) { return nil, work() }}
}

// after makes a step wait for others. Nil ones are not in the graph.
func (s *step) after(others ...*step) *step {
	for _, other := range others {
		if other != nil {
			s.waits++
			other.next = append(other.next, s)
		}
	}
	return s
}

type outcome struct {
	step    *step
	further []*step
	err     error
}

// traverse runs the steps, as many at once as the CLI would. A failure holds back only what waits for it.
func (r *run) traverse(stop context.Context, steps []*step) (ok bool) {
	ready := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.waits > 0 })
	outcomes, running, left := make(chan outcome), 0, len(steps)
	var headStart <-chan time.Time
	for ok = true; running > 0 || len(ready) > 0 && stop.Err() == nil; {
		for len(ready) > 0 && running < r.parallelism && headStart == nil && stop.Err() == nil {
			if r.order != nil {
				slices.SortStableFunc(ready, func(a, b *step) int { return cmp.Compare(r.rank(a), r.rank(b)) })
				headStart = time.After(time.Second)
			}
			s := ready[0]
			ready, running = ready[1:], running+1
			go func() {
				further, err := s.work()
				outcomes <- outcome{s, further, err}
			}()
		}
		if running == 0 {
			break
		}
		select {
		case <-headStart:
		case o := <-outcomes:
			if running--; r.failed(o.err) {
				ok = false
			} else {
				ready, left = append(ready, o.release()...), left-1+len(o.further)
			}
		}
		headStart = nil
	}
	if ok && left > 0 {
		return !r.failed(problem("", "The run did not finish", "It was interrupted, or its graph has a cycle."))
	}
	return ok
}

// release gives the steps that can start now.
func (o outcome) release() []*step {
	ready := o.further
	for _, waiting := range o.step.next {
		if waiting.after(o.further...).waits--; waiting.waits == 0 {
			ready = append(ready, waiting)
		}
	}
	return ready
}

// rank is a step's place in the forced order, and -1 if it has none.
func (r *run) rank(s *step) int {
	address, deletes := strings.CutPrefix(s.address, destroying)
	if deletes {
		if i := slices.IndexFunc(r.order, func(named string) bool { return within(s.address, named) || destroying+blockOf(address) == named }); i >= 0 {
			return i
		}
	}
	return slices.IndexFunc(r.order, func(named string) bool { return within(address, named) })
}
