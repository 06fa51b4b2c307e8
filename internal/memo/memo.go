// Package memo fetches a value once for all the goroutines that want it.
package memo

import (
	"context"
	"sync"
	"time"
)

// Table remembers one fetch per key. The zero value is ready, and forgets failures at once.
type Table[K comparable, V any] struct {
	// KeepError says for how long a failure is remembered.
	KeepError func(error) time.Duration

	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	done  chan struct{}
	value V
	err   error
	ended time.Time
}

// Get returns the remembered value, or fetches it. The fetch outlives a caller that gives up, as others
// may be waiting for it, so it must bound itself.
func (t *Table[K, V]) Get(ctx context.Context, key K, fetch func(context.Context) (V, error)) (V, error) {
	e := t.start(ctx, key, fetch)
	select {
	case <-e.done:
		return e.value, e.err
	case <-ctx.Done():
		var zero V
		return zero, ctx.Err()
	}
}

// Peek returns the value if a fetch has succeeded, and starts none.
func (t *Table[K, V]) Peek(key K) (value V, fetched bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e != nil && !e.ended.IsZero() && e.err == nil {
		return e.value, true
	}
	return value, false
}

// Start fetches ahead of need.
func (t *Table[K, V]) Start(ctx context.Context, key K, fetch func(context.Context) (V, error)) {
	t.start(ctx, key, fetch)
}

func (t *Table[K, V]) start(ctx context.Context, key K, fetch func(context.Context) (V, error)) *entry[V] {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e != nil && !t.expired(e) {
		return e
	}
	if t.entries == nil {
		t.entries = map[K]*entry[V]{}
	}
	e := &entry[V]{done: make(chan struct{})}
	t.entries[key] = e
	go func() {
		value, err := fetch(context.WithoutCancel(ctx))
		t.mu.Lock()
		defer t.mu.Unlock()
		e.value, e.err, e.ended = value, err, time.Now()
		close(e.done)
	}()
	return e
}

func (t *Table[K, V]) expired(e *entry[V]) bool {
	return e.err != nil && (t.KeepError == nil || time.Since(e.ended) >= t.KeepError(e.err))
}

// Forget drops the key's value if stale says so. Of many callers that hold the same stale value, only
// the first causes a new fetch.
func (t *Table[K, V]) Forget(key K, stale func(V) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e != nil && !e.ended.IsZero() && e.err == nil && stale(e.value) {
		delete(t.entries, key)
	}
}

// Only is the key of a table that holds one value.
type Only struct{}
