package ovh

import "sync"

// notes keep what answers have shown in passing. Unlike a memo, they never make a reader wait.
type notes[V any] struct{ values sync.Map }

func (n *notes[V]) set(key string, value V) { n.values.Store(key, value) }

func (n *notes[V]) get(key string) (V, bool) {
	stored, _ := n.values.Load(key)
	value, noted := stored.(V)
	return value, noted
}
