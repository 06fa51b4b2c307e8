package workload

import (
	"cmp"
	"slices"
	"time"
)

// Median is the run whose time is in the middle.
func Median[Run interface{ Took() time.Duration }](runs []Run) Run {
	sorted := slices.SortedFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(a.Took(), b.Took()) })
	return sorted[len(sorted)/2]
}
