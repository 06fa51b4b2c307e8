//go:build linux

package guard

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
	"terraform-provider-holdfast/internal/testing/workload"
)

const pairs = `
resource "openstack_networking_network_v2" "n" { count = %[1]d }
resource "openstack_networking_subnet_v2" "s" {
  count      = %[1]d
  network_id = openstack_networking_network_v2.n[count.index].id
  cidr       = "10.0.0.0/24"
}
`

const thirtyServers = `
resource "openstack_networking_network_v2" "n" {}
resource "openstack_networking_subnet_v2" "s" {
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.0.0.0/24"
}
resource "openstack_networking_secgroup_v2" "g" { name = "site" }
resource "openstack_networking_secgroup_rule_v2" "r" {
  count             = 30
  security_group_id = openstack_networking_secgroup_v2.g.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 1000 + count.index
  port_range_max    = 1000 + count.index
}
resource "openstack_networking_port_v2" "p" {
  count              = 30
  network_id         = openstack_networking_subnet_v2.s.network_id
  security_group_ids = [openstack_networking_secgroup_v2.g.id]
}
resource "openstack_blockstorage_volume_v3" "v" {
  count = 30
  size  = 1
}
resource "openstack_compute_instance_v2" "vm" {
  count       = 30
  name        = "vm-${count.index}"
  image_name  = "cirros"
  flavor_name = "small"
  network { port = openstack_networking_port_v2.p[count.index].id }
}
resource "openstack_lb_loadbalancer_v2" "lb" { vip_subnet_id = openstack_networking_subnet_v2.s.id }
resource "openstack_lb_pool_v2" "p" {
  loadbalancer_id = openstack_lb_loadbalancer_v2.lb.id
  protocol        = "TCP"
  lb_method       = "ROUND_ROBIN"
}
resource "openstack_lb_members_v2" "m" {
  pool_id = openstack_lb_pool_v2.p.id
  dynamic "member" {
    for_each = openstack_networking_port_v2.p
    content {
      address       = member.value.all_fixed_ips[0]
      protocol_port = 80
    }
  }
}
`

const manyLookups = `
resource "openstack_networking_network_v2" "n" {
  count = 300
  name  = "n-${count.index}"
}
data "openstack_networking_network_v2" "n" {
  count = 300
  name  = openstack_networking_network_v2.n[count.index].name
}
`

var (
	plans   = [][]string{{"plan"}, {"plan", "-refresh=false"}}
	apply   = []string{"apply", "-auto-approve"}
	destroy = []string{"destroy", "-auto-approve"}
)

// BenchmarkGuard runs the OpenStack provider with and without the guard, in turn, on a cloud with the benchmarks'
// usual latency. It prints the medians. Those that are about the guard's own work take the fake cloud.
func BenchmarkGuard(b *testing.B) {
	b.Run("200 written", func(b *testing.B) {
		g := install(b, Neutron(b), fmt.Sprintf(pairs, 100), openStack)
		g.race(b, apply, destroy)
	})
	b.Run("200", func(b *testing.B) { racePlans(b, Neutron(b), fmt.Sprintf(pairs, 100)) })
	b.Run("30 servers", func(b *testing.B) { racePlans(b, WithNeighbours(b), thirtyServers) })
	b.Run("few in a large project", func(b *testing.B) {
		c := Neutron(b)
		pairsByHand(c, 1000)
		for _, count := range []int{1, 3, 5} {
			b.Run(strconv.Itoa(2*count), func(b *testing.B) { racePlans(b, c.Fork(b), fmt.Sprintf(pairs, count)) })
		}
	})
	fake := func(b *testing.B) *Cloud { return Fake(b, fakecloud.Options{Regions: []string{GRA}}) }
	b.Run("2000", func(b *testing.B) { importedPairs(b, fake(b), 1000).race(b, plans...) })
	b.Run("300 lookups", func(b *testing.B) { racePlans(b, fake(b), manyLookups) })
}

// pairsByHand gives the IDs of new objects by their addresses in pairs.
func pairsByHand(c *Cloud, count int) map[string]string {
	ids := map[string]string{}
	for i := range count {
		subnet := c.Hand(GRA).Subnet("", "10.0.0.0/24")
		ids[fmt.Sprintf("openstack_networking_network_v2.n[%d]", i)] = subnet.Text("network_id")
		ids[fmt.Sprintf("openstack_networking_subnet_v2.s[%d]", i)] = subnet.ID()
	}
	return ids
}

// importedPairs is quicker than creating them, since the CLI writes its whole state after each create.
func importedPairs(t testing.TB, c *Cloud, count int) guarded {
	g := install(t, c, fmt.Sprintf(pairs, count), openStack)
	g.Write("imports.tf", Imports(pairsByHand(c, count)))
	g.Apply().OK()
	g.Write("imports.tf", "")
	g.Apply().Clean()
	return g
}

func racePlans(b *testing.B, c *Cloud, config string) {
	g := install(b, c, config, openStack)
	g.Apply(parallelismToBuild(c)).OK()
	g.Apply().Clean()
	g.race(b, plans...)
	if c.Heal(); c.Fake == nil { // the real Nova has room for only so many servers
		g.Apply("-destroy", parallelismToBuild(c)).OK()
	}
}

// parallelismToBuild spares the real services, which have one worker each.
func parallelismToBuild(c *Cloud) string {
	if c.Fake == nil {
		return "-parallelism=5"
	}
	return "-parallelism=100"
}

// race runs the commands in order, without the guard and then with it, in each round.
func (g guarded) race(b *testing.B, commands ...[]string) {
	g.Cloud.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	plain, relayed := make([][]measure, len(commands)), make([][]measure, len(commands))
	for b.Loop() {
		for i, args := range commands {
			plain[i] = append(plain[i], g.measure(g.Run, args))
		}
		for i, args := range commands {
			relayed[i] = append(relayed[i], g.measure(g.Guard, args))
		}
	}
	for i, args := range commands {
		without, with := workload.Median(plain[i]), workload.Median(relayed[i])
		fmt.Printf("\n%-40s %.2f times as long\n  plain:   %s\n  guarded: %s\n",
			b.Name()+": "+strings.Join(args, " "), with.took.Seconds()/without.took.Seconds(), without, with)
	}
}

type measure struct {
	took, cpu           time.Duration
	requests, kilobytes int
}

func (m measure) String() string {
	return fmt.Sprintf("%6.2f s, %5d requests, %6.2f CPU seconds, %4d MB", m.took.Seconds(), m.requests, m.cpu.Seconds(), m.kilobytes/1000)
}

// childrenCPU is the processor time of all the programs that have ended, and of those that they waited for.
func childrenCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (m measure) Took() time.Duration { return m.took }

func (g guarded) measure(run func(...string) *Result, args []string) measure {
	done, peak := make(chan struct{}), make(chan int)
	go func() {
		for most := 0; ; {
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(250 * time.Millisecond):
				most = max(most, g.kilobytes())
			}
		}
	}()
	g.Cloud.Drain()
	started, cpuBefore := time.Now(), childrenCPU()
	result := run(args...)
	took := time.Since(started)
	close(done)
	result.OK()
	return measure{took, childrenCPU() - cpuBefore, len(g.Cloud.Drain()), <-peak}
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
