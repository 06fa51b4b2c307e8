package testbed

import (
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
)

// Lag has a replica of a region's database, which is that far behind the writes, answer the reads that the
// balancer gives it. Add other faults afterwards, so that it sees each write as that is committed.
func (c *Cloud) Lag(region string, lag time.Duration, balancer faultproxy.Balancer) {
	c.Add(c.Replica(region, lag, balancer))
}

// Replica is Lag's rule. Added again after Heal, it still lacks the latest writes.
func (c *Cloud) Replica(region string, lag time.Duration, balancer faultproxy.Balancer) faultproxy.Rule {
	if c.Fake == nil {
		return faultproxy.Rule{Region: region, Service: fakecloud.Neutron, Fault: faultproxy.Replica(lag, balancer, faultproxy.FreezeByListing)}
	}
	// OVHcloud's API writes to a region through global routes too.
	pattern := `^(GET (/v2.0/|.*/region/` + region + `/(network|gateway|floatingip))|(POST|PUT|DELETE) /(v2|1.0))`
	rule := faultproxy.Rule{Pattern: pattern, Fault: faultproxy.Replica(lag, balancer, faultproxy.FreezeFake(c.Fake.Freezer(region)))}
	if !c.ViaOVH {
		rule.Region, rule.Service = region, fakecloud.Neutron
	}
	return rule
}
