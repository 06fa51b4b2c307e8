package simulation

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/engine/field"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// forget takes a slot out of the state, which is right only if its object does not exist.
func (w *world) forget(s slot) {
	if id := w.state[s.name].values.Text("id"); s.collection != "" && !strings.HasPrefix(id, "pending") {
		status, _ := w.hand.Try(http.MethodGet, s.collection+"/"+id, "")
		Equal(w.t, "status of the "+s.name+" that left the state", status, http.StatusNotFound)
	}
	delete(w.state, s.name)
}

// refresh reports whether everything was verified.
func (w *world) refresh() (verified bool, _ error) {
	verified = true
	for _, s := range slots {
		if stored, ok := w.state[s.name]; ok {
			fresh, held, err := w.read(s.typeName(), stored)
			if verified = verified && !held; err != nil {
				return false, err
			} else if fresh.values == nil {
				w.forget(s)
			} else {
				w.state[s.name] = fresh
			}
		}
	}
	return verified, nil
}

// apply does what the CLIs do, one resource at a time: refresh, plan, destroy, then create and update.
func (w *world) apply() error {
	Must(w.t, w.restart())
	if _, err := w.refresh(); err != nil {
		return err
	}
	var doomed []slot
	going := map[string]bool{}
	for _, s := range slots {
		stored, present := w.state[s.name]
		going[s.name] = !present || !w.wanted[s.name] || stored.tainted || slices.ContainsFunc(s.needs(), func(other string) bool { return going[other] })
		if present && going[s.name] {
			if _, _, err := w.plan(s.typeName(), stored, nil); err != nil {
				return err
			}
			doomed = append(doomed, s)
		}
	}
	Must(w.t, w.restart())
	for _, s := range slices.Backward(doomed) {
		stored := w.state[s.name]
		if stored.tainted { // whose private state the CLIs drop
			stored.private = nil
		}
		if _, err := w.driver.apply(s.typeName(), stored, instance{private: stored.private}, nil); err != nil {
			return err
		}
		w.forget(s)
	}
	var failures error
	for _, s := range slots {
		if w.wanted[s.name] && !slices.ContainsFunc(s.needs(), func(other string) bool { return w.state[other].values == nil || w.state[other].tainted }) {
			failures = errors.Join(failures, w.converge(s))
		}
	}
	return failures
}

func (w *world) converge(s slot) error {
	prior, config := w.state[s.name], s.config(w.state, w.edition)
	planned, replace, err := w.plan(s.typeName(), prior, config)
	if err != nil || maps.EqualFunc(planned.values, prior.values, field.Equal) {
		return err
	}
	if replace { // its parent was re-created by an apply that then failed
		prior.tainted = true
		w.state[s.name] = prior
		return w.apply()
	}
	applied, err := w.driver.apply(s.typeName(), prior, planned, config)
	if applied.values != nil {
		w.state[s.name] = applied
	}
	return err
}
