//go:build linux

package guard

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
	"terraform-provider-holdfast/internal/testing/workload"
)

const hundred = `
data "openstack_networking_network_v2" "public" { name = "Ext-Net" }
resource "openstack_networking_network_v2" "n" { count = 50 }
resource "openstack_networking_subnet_v2" "s" {
  count      = 50
  network_id = openstack_networking_network_v2.n[count.index].id
  cidr       = "10.0.0.0/24"
}
`

// BenchmarkGuard runs 100 of the OpenStack provider's resources with and without the guard, in turn, on a cloud
// with the benchmarks' usual latency. It reports the medians.
func BenchmarkGuard(b *testing.B) {
	for name, args := range map[string][]string{"plan": {"plan"}, "apply": {"apply", "-auto-approve"}, "destroy": {"destroy", "-auto-approve"}} {
		b.Run(name, func(b *testing.B) {
			c := Neutron(b)
			g := install(b, c, hundred, openStack)
			once := func(run func(...string) *Result) measure {
				if c.Heal(); name == "apply" {
					g.Run("destroy", "-auto-approve").OK()
				} else {
					g.Run("apply", "-auto-approve").OK()
				}
				c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
				return g.measure(run, args)
			}
			var plain, relayed []measure
			for b.Loop() {
				plain, relayed = append(plain, once(g.Run)), append(relayed, once(g.Guard))
			}
			without, with := median(plain), median(relayed)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(without.took.Seconds(), "plain-s")
			b.ReportMetric(with.took.Seconds()/without.took.Seconds(), "times-as-long")
			b.ReportMetric(float64(with.requests-without.requests), "more-requests")
			b.ReportMetric(float64(with.kilobytes-without.kilobytes)/1000, "more-MB")
		})
	}
}

type measure struct {
	took                time.Duration
	requests, kilobytes int
}

func median(measures []measure) measure {
	slices.SortFunc(measures, func(a, b measure) int { return int(a.took - b.took) })
	return measures[len(measures)/2]
}

func (g guarded) measure(run func(...string) *Result, args []string) measure {
	done, peak := make(chan struct{}), make(chan int)
	go func() {
		for most := 0; ; {
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(100 * time.Millisecond):
				most = max(most, g.kilobytes())
			}
		}
	}()
	g.Cloud.Drain()
	started := time.Now()
	result := run(args...)
	took := time.Since(started)
	close(done)
	result.OK()
	return measure{took, len(g.Cloud.Drain()), <-peak}
}

// kilobytes is the memory of all the workspace's processes, with what they share counted once.
func (g guarded) kilobytes() (total int) {
	for _, process := range g.processes() {
		usage, _ := os.ReadFile(process + "/smaps_rollup")
		if _, rest, found := strings.Cut(string(usage), "\nPss:"); found {
			own, _ := strconv.Atoi(strings.Fields(rest)[0])
			total += own
		}
	}
	return total
}
