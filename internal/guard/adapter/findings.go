package adapter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/hold"
	"terraform-provider-holdfast/internal/tfcli"
)

// Outcome is what the last read or write of a resource showed.
type Outcome int

const (
	// Unread is the zero value: the guard saw no call about it.
	Unread Outcome = iota
	// Present is an object that its provider read or wrote.
	Present
	// Warned is a read with another warning than an outage's, such as that a pinned object was deleted.
	Warned
	// Gone is an object that was proved deleted.
	Gone
	// Held is an object that could not be verified.
	Held
	// Failed is a call that gave an error.
	Failed
	// NotGuarded is an object of a type that no rule covers.
	NotGuarded
)

// Finding is an outcome, with the words of its warning or error.
type Finding struct {
	Outcome       Outcome
	Place         hold.Place
	Cause, Detail string
	// Outlook says whether waiting can end a hold, and Basis what a Gone rests on.
	Outlook, Basis string

	why *unverified
}

// IsOutage reports whether the object is held for its service's sake. One that is only unreadable can be replaced.
func (f Finding) IsOutage() bool { return f.Outcome == Held && (f.why == nil || isOutage(f.why)) }

// Findings has the outcome for each resource and data source in a run.
type Findings struct {
	mu    sync.Mutex
	found map[identity]Finding
	// heldIDs has why each held object is, by the ID that others refer to it with.
	heldIDs map[string]*unverified
}

// NewFindings has none yet.
func NewFindings() *Findings {
	return &Findings{found: map[identity]Finding{}, heldIDs: map[string]*unverified{}}
}

// Of is the finding for a resource in the state. Its place is the resource's own, whichever service failed.
func (f *Findings) Of(instance tfcli.Instance) Finding {
	o := describe(instance.Type, false, instance.Attributes)
	finding := f.of(o.identity())
	finding.Place = hold.Place{Region: cmp.Or(strings.Join(o.regions(), ","), finding.Place.Region, "(default)"), Service: o.service()}
	return finding
}

func (f *Findings) of(resource identity) Finding {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.found[resource]
}

// note keeps a hold through the failure of a write that follows it, since the object is still held.
func (f *Findings) note(resource identity, finding Finding) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.found[resource].Outcome != Held || finding.Outcome != Failed {
		f.found[resource] = finding
	}
}

func (f *Findings) noteHeldID(id string, why *unverified) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.heldIDs[id] = why
}

func (f *Findings) heldID(id string) *unverified {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.heldIDs[id]
}

// Summary is the closing line, and then what was held by region and service.
func (f *Findings) Summary() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	counts, held, unguarded := map[Outcome]int{}, map[hold.Place][]identity{}, map[string]bool{}
	for resource, finding := range f.found {
		counts[finding.Outcome]++
		switch finding.Outcome {
		case Held:
			held[finding.Place] = append(held[finding.Place], resource)
		case NotGuarded:
			unguarded[resource.typeName] = true
		}
	}
	var lines []string
	for place, all := range held {
		lines = append(lines, f.heldIn(place, all))
	}
	slices.Sort(lines)
	closing := fmt.Sprintf("holdfast guard: %d verified, %d held", counts[Present]+counts[Warned]+counts[Gone], counts[Held])
	if counts[NotGuarded] > 0 {
		closing += fmt.Sprintf(", %d not guarded", counts[NotGuarded])
		lines = append(lines, "  not guarded: "+strings.Join(slices.Sorted(maps.Keys(unguarded)), ", ")+"\n")
	}
	return closing + "\n" + strings.Join(lines, "")
}

// heldIn is one line of the summary. One outage can have several causes, since each read reports the first that it meets.
func (f *Findings) heldIn(place hold.Place, held []identity) string {
	lookups := len(cloud.Where(held, func(one identity) bool { return one.data }))
	both := slices.Concat(counted(len(held)-lookups, "resource"), counted(lookups, "data source"))
	causes := cloud.Each(held, func(one identity) string { return f.found[one].Cause })
	slices.Sort(causes)
	return fmt.Sprintf("  %s, %s: %s (%s)\n", place.Region, place.Service, strings.Join(both, " and "), strings.Join(slices.Compact(causes), "; "))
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
