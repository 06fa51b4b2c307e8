package subnetpool

import (
	"net/netip"
	"slices"

	"go4.org/netipx"

	"terraform-provider-holdfast/internal/cloud"
)

// merged is the fewest prefixes that cover the same addresses, which is what Neutron stores.
func merged(prefixes []string) []string { return subtract(prefixes, nil) }

func subtract(prefixes, others []string) []string {
	var builder netipx.IPSetBuilder
	for _, prefix := range prefixes {
		builder.AddPrefix(cloud.Prefix(prefix))
	}
	for _, prefix := range others {
		builder.RemovePrefix(cloud.Prefix(prefix))
	}
	set, _ := builder.IPSet() // the prefixes have been checked
	return cloud.Each(set.Prefixes(), netip.Prefix.String)
}

// growThenShrink splits a change of prefixes as Neutron needs it: a list that covers the old ones, and the ranges to take out.
func growThenShrink(_, current pool, change *pool) {
	if change.Prefixes.Set {
		change.DropPrefixes = subtract(current.Prefixes.Value, change.Prefixes.Value)
		change.Prefixes.Value = merged(slices.Concat(current.Prefixes.Value, change.Prefixes.Value))
	}
}
