package inprocess

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// walk is one pass over a configuration, with a provider process of its own.
type walk struct {
	*run
	config   *config
	provider *process

	objects table[*object]
	// values are those of instances, and gathered those of whole blocks.
	values, gathered table[cty.Value]
	instances        table[[]instance]
}

// table is a map that the steps of a walk can share.
type table[V any] struct {
	mu      sync.Mutex
	entries map[string]V
}

func (t *table[V]) get(key string) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.entries[key]
}

func (t *table[V]) set(key string, value V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.entries == nil {
		t.entries = map[string]V{}
	}
	t.entries[key] = value
}

func (r *run) newWalk(c *config, s state) *walk {
	return &walk{run: r, config: c, provider: r.start(), objects: table[*object]{entries: maps.Clone(s)}}
}

// end stops the provider, and gives the state as the walk leaves it.
func (w *walk) end() state {
	w.provider.exit()
	maps.DeleteFunc(w.objects.entries, func(_ string, o *object) bool { return o == nil })
	return w.objects.entries
}

func (w *walk) drop(address string) {
	if w.OnDrop != nil {
		w.OnDrop(address, w.objects.get(address).attributes())
	}
	w.objects.set(address, nil)
}

// graph has two steps for each block. The first evaluates it, and hands a resource's instances to expanded,
// whose steps the second waits for. What refers to the block waits for the second.
type graph struct {
	steps       []*step
	open, close map[string]*step
}

func (w *walk) graph(blocks []*block, expanded func(*block, []instance) []*step) *graph {
	g := &graph{open: map[string]*step{}, close: map[string]*step{}}
	for _, b := range blocks {
		g.open[b.address] = g.add(&step{work: func() ([]*step, error) {
			whole := instance{block: b, address: b.address, scope: scopeOf(b, w.gathered.get)}
			if !b.hasInstances() {
				return nil, w.evaluate(whole)
			}
			instances, err := whole.expand()
			if err != nil {
				return nil, err
			}
			w.instances.set(b.address, instances)
			return expanded(b, instances), nil
		}})
		g.close[b.address] = g.add(visit("", func() error {
			if b.hasInstances() {
				w.gathered.set(b.address, b.gather(w.instances.get(b.address), w.valueOf))
			}
			return nil
		})).after(g.open[b.address])
	}
	for _, b := range blocks {
		for _, other := range b.refers {
			g.open[b.address].after(g.close[other])
		}
		if b.hasInstances() {
			g.open[b.address].after(g.close[providerAddress])
		}
	}
	return g
}

func (g *graph) add(s *step) *step {
	g.steps = append(g.steps, s)
	return s
}

// valueOf is an instance's planned or read value, or else the one in the state.
func (w *walk) valueOf(address string) cty.Value {
	if value := w.values.get(address); value.Type() != cty.NilType {
		return value
	}
	if o := w.objects.get(address); o != nil {
		return o.value
	}
	return cty.DynamicVal
}

// evaluate is the visit of a block that has no instances.
func (w *walk) evaluate(i instance) error {
	switch i.mode {
	case "provider":
		return w.provider.configure(i)
	case "check":
		holds, err := i.evaluate(i.arguments["condition"].Expr)
		if holds.RawEquals(cty.False) {
			message, _ := i.evaluate(i.arguments["error_message"].Expr)
			w.warn(problem(i.address, "Check block assertion failed", "%s", toJSON(message)))
		}
		return err
	}
	value, err := i.evaluate(i.arguments["value"].Expr)
	w.gathered.set(i.address, value)
	return err
}

// readData reads a data source, or leaves it unknown and reports that it has to wait for the apply.
func (w *walk) readData(i instance, wait bool) (deferred bool, _ error) {
	s, config, err := w.provider.validated(i)
	if err != nil {
		return false, err
	}
	value := cty.UnknownVal(s.valueType)
	if deferred = wait || !config.IsWhollyKnown(); !deferred {
		if value, err = w.provider.readData(s, i.address, config); err != nil && i.inCheck {
			w.warn(err)
			return false, nil
		}
	}
	w.values.set(i.address, value)
	return deferred, err
}

// outputValues leaves out those that the walk did not reach.
func (w *walk) outputValues() map[string]cty.Value {
	outputs := map[string]cty.Value{}
	for address, value := range w.gathered.entries {
		if w.config.blocks[address].mode == "output" {
			outputs[address[len("output."):]] = value
		}
	}
	return outputs
}

// needed are the blocks that the provider block and the named ones cannot do without.
func (c *config) needed(addresses ...string) []*block {
	return c.behind(slices.Concat(addresses, []string{providerAddress}))
}
