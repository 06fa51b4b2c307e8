// Package hold makes the guard's decisions: which calls reach the provider, and which of its answers reach
// the CLI. Whether an object is gone is for the presence package alone to say.
package hold

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/guard/stored"
	"terraform-provider-holdfast/internal/provider"
)

// Run is what the guard remembers from the CLI's start to its end.
type Run struct {
	// Findings, if set before the CLI starts, gets the outcome of each read.
	Findings *Findings

	holdfast *provider.Provider
	// written is a time by which the state's objects were last written.
	written time.Time
	// state is read at most once, and only when a decision needs it.
	state func() (stored.State, error)

	mu        sync.Mutex
	instances []*Instance
	// reads has the outcome of each resource's last read. A destroy is planned by another instance than read it.
	reads map[resource]read
	// landmarks were offered by a service while it showed one of the state's objects.
	landmarks map[database][]cloud.Ref
	held      map[outage]map[resource]bool
	notes     map[string]bool
}

// resource tells resources apart, as calls carry no address. A data source's id is its arguments.
type resource struct {
	typeName, region, id string
	data                 bool
}

func resourceOf(typeName string, object stored.Object) resource {
	return resource{typeName: typeName, region: object.Region, id: object.Instance}
}

// read has a doubt if the resource was held, and else the project that it was read with.
type read struct {
	doubt   *doubt
	project string
}

// database is one project's data in one service of one region.
type database struct {
	project, region string
	service         cloud.Service
}

type outage struct {
	region  string
	service cloud.Service
	cause   string
}

// NewRun takes the time of the state's last write, and the way to read the state.
func NewRun(holdfast *provider.Provider, written time.Time, pull func() ([]byte, error)) *Run {
	r := &Run{
		holdfast: holdfast, written: written, reads: map[resource]read{}, landmarks: map[database][]cloud.Ref{},
		held: map[outage]map[resource]bool{}, notes: map[string]bool{},
	}
	r.state = sync.OnceValues(func() (state stored.State, _ error) {
		data, err := pull()
		if err == nil {
			state, err = stored.Parse(data)
		}
		if err != nil {
			r.note("The state could not be read, so no data source could be held and no create was checked against it: %v", err)
		}
		return state, err
	})
	return r
}

func (r *Run) noteRead(of resource, outcome read) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reads[of] = outcome
}

func (r *Run) lastRead(of resource) (outcome read, wasRead bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	outcome, wasRead = r.reads[of]
	return outcome, wasRead
}

func (r *Run) noteHeld(during outage, held resource) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held[during] == nil {
		r.held[during] = map[resource]bool{}
	}
	r.held[during][held] = true
}

// note adds a line to the summary, once.
func (r *Run) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes[fmt.Sprintf(format, args...)] = true
}

// Summary says what was held, by region, service and cause. It is empty after a run with nothing to say.
func (r *Run) Summary() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var lines []string
	for during, held := range r.held {
		all := slices.Collect(maps.Keys(held))
		lookups := len(cloud.Where(all, func(one resource) bool { return one.data }))
		counts := slices.Concat(counted(len(all)-lookups, "resource"), counted(lookups, "data source"))
		lines = append(lines, fmt.Sprintf("  %s, %s: %s (%s)\n", during.region, during.service, strings.Join(counts, " and "), during.cause))
	}
	if slices.Sort(lines); len(lines) > 0 {
		lines = slices.Insert(lines, 0, "\nholdfast guard kept these in the state as they were, unverified:\n")
	}
	for _, note := range slices.Sorted(maps.Keys(r.notes)) {
		lines = append(lines, "holdfast guard: "+note+"\n")
	}
	return strings.Join(lines, "")
}

func counted(number int, noun string) []string {
	switch number {
	case 0:
		return nil
	case 1:
		return []string{"1 " + noun}
	}
	return []string{fmt.Sprintf("%d %ss", number, noun)}
}
