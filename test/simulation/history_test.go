package simulation

import (
	"math/rand/v2"
	"slices"
	"time"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

var regions = []string{GRA, SBG}

// dice draw a history. The order of concurrent requests, the UUIDs and the provider's jitter are not drawn, so a
// seed may need a few runs to fail again.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[V any](d dice, choices ...V) V { return choices[d.IntN(len(choices))] }

// episode is one apply, with what happens around it.
type episode struct {
	Wanted  []resource
	Edition int
	// Deleted and Renamed are changed by hand beforehand, if the cloud allows it.
	Deleted, Renamed []resource
	Troubles         []trouble
	// Interrupt is when the user presses Ctrl-C, if at all.
	Interrupt, PauseAfter time.Duration
}

func (d dice) history(viaOVH bool) []episode {
	cast := slices.Concat(d.cast(GRA, viaOVH), d.cast(SBG, viaOVH))
	history := make([]episode, pick(d, 1, 1, 2, 2, 2, 2, 3, 4))
	for i := range history {
		e := &history[i]
		e.Edition, e.PauseAfter = d.IntN(2), pick(d, 0, 0, 20*time.Second, settled)
		for _, r := range cast {
			if !d.oneIn(7) && !slices.ContainsFunc(r.needs(), func(other resource) bool { return !slices.Contains(e.Wanted, other) }) {
				e.Wanted = append(e.Wanted, r)
			}
		}
		if i > 0 && d.oneIn(2) {
			meddled := pick(d, &e.Deleted, &e.Renamed)
			*meddled = append(*meddled, pick(d, cast...))
		}
		for _, region := range pick(d, []string{GRA}, []string{GRA}, []string{GRA, SBG, everywhere}) {
			e.Troubles = append(e.Troubles, d.trouble(region, viaOVH))
		}
		if d.oneIn(8) {
			e.Interrupt = time.Duration(1+d.IntN(3000)) * time.Millisecond
		}
	}
	return history
}

// cast are the resources that a history has in a region: a few with all they need, and now and then all there are.
// Many small histories find more than few large ones.
func (d dice) cast(region string, viaOVH bool) (cast []resource) {
	for _, s := range slots {
		if !viaOVH || !s.neutronOnly {
			cast = append(cast, resource{s, region})
		}
	}
	if d.oneIn(200) {
		return cast
	}
	chosen := []resource{pick(d, cast...)}
	if region == GRA {
		chosen = append(chosen, pick(d, cast...))
	}
	for i := 0; i < len(chosen); i++ {
		chosen = append(chosen, chosen[i].needs()...)
	}
	return slices.DeleteFunc(cast, func(r resource) bool { return !slices.Contains(chosen, r) })
}
