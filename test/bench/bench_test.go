// Package bench times Holdfast and the OpenStack provider on the same configurations, on real Neutron behind
// a proxy that adds latency. Run it with `make bench`. Memory and CPU time are read from /proc, so it needs Linux.
package bench

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
	"terraform-provider-holdfast/internal/testing/workload"
)

const peerSource = "terraform-provider-openstack/openstack"

func TestMain(m *testing.M) { os.Exit(Main(m)) }

func project(b *testing.B) *Cloud {
	if !Real() || os.Getenv("HOLDFAST_BENCH_PEER") == "" {
		b.Fatal("run `make bench PEER=path/to/terraform-provider-openstack`")
	}
	c := Neutron(b)
	c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
	return c
}

// contender is one provider with a workspace.
type contender struct {
	*Workspace
	name string
}

func ours(c *Cloud, config string) contender { return contender{c.Workspace(config), "Holdfast"} }

func peer(c *Cloud, config string) contender {
	w := c.Workspace(workload.OpenStack(config))
	w.UseProviders(map[string]string{peerSource: filepath.Dir(os.Getenv("HOLDFAST_BENCH_PEER"))})
	w.Write("versions.tf", "terraform {\n required_providers {\n openstack = { source = \""+peerSource+"\" }\n }\n}")
	return contender{w, "OpenStack provider"}
}

type measure struct {
	usage
	took     time.Duration
	requests int
}

func (c contender) once(args ...string) measure {
	done, used := make(chan struct{}), make(chan usage)
	go func() { used <- watch(c.Dir, done) }()
	c.Cloud.Drain()
	cloudBefore, started := cloudCPU(), time.Now()
	result := c.Run(append(args, "-json")...)
	took := time.Since(started)
	close(done)
	result.OK()
	m := measure{<-used, took, len(c.Cloud.Drain())}
	m.cloudCPU = cloudCPU() - cloudBefore
	return m
}

// race runs the contenders in turn, and prints each one's median run.
func race(what string, runs int, contenders []contender, args ...string) {
	raceRounds(what, slices.Repeat([][]contender{contenders}, runs), args...)
}

// racePlans times a plan and its floor, which asks the cloud nothing.
func racePlans(what string, contenders ...contender) {
	const runs = 5
	race(what+": plan", runs, contenders, "plan")
	race(what+": plan -refresh=false", runs, contenders, "plan", "-refresh=false")
}

func raceRounds(what string, rounds [][]contender, args ...string) {
	contenders := rounds[0]
	measures := make([][]measure, len(contenders))
	for _, round := range rounds {
		for i, c := range round {
			measures[i] = append(measures[i], c.once(args...))
		}
	}
	for i, c := range contenders {
		report(what, c.name, workload.Median(measures[i]))
	}
}

func (m measure) Took() time.Duration { return m.took }

func report(what, who string, m measure) {
	fmt.Printf("%-44s %-20s %7.2f s %5d requests %4d MB  CPU: provider %.2f s, CLI %.2f s, cloud %.2f s\n",
		what, who, m.took.Seconds(), m.requests, m.megabytes, m.providerCPU.Seconds(), m.cliCPU.Seconds(), m.cloudCPU.Seconds())
}

var (
	apply   = []string{"apply", "-auto-approve"}
	destroy = []string{"destroy", "-auto-approve"}
)

// BenchmarkApply takes new projects for each run. One run is too noisy for so close a race.
func BenchmarkApply(b *testing.B) {
	rounds := make([][]contender, 3)
	for i := range rounds {
		rounds[i] = []contender{ours(project(b), workload.Pairs(100)), peer(project(b), workload.Pairs(100))}
	}
	raceRounds("200: apply", rounds, apply...)
}

func Benchmark200(b *testing.B) {
	config := workload.Pairs(100)
	both := []contender{ours(project(b), config), peer(project(b), config)}
	for _, one := range both {
		one.Apply().OK()
	}
	racePlans("200", both...)
	holdfast := both[0]
	bareLists(holdfast.Cloud)
	race("200 import blocks: plan", 1, []contender{ours(holdfast.Cloud, config+Imports(holdfast.IDs()))}, "plan")
	hanging := holdfast.Cloud.Fork(b)
	hanging.Add(faultproxy.Rule{Region: GRA, Fault: faultproxy.Hang})
	race("200 in a region that hangs: plan", 1, []contender{{holdfast.Copy(hanging), holdfast.name}}, "plan")
	race("200: destroy", 1, both, destroy...)
	bare(b, project(b))
}

// bareLists times the least that a refresh must ask for. No plan can beat its floor and these.
func bareLists(c *Cloud) {
	hand, runs := c.Hand(GRA), make([]measure, 5)
	for i := range runs {
		started := time.Now()
		time.Sleep(2 * workload.Latency)
		hand.Own("networks")
		hand.Own("subnets")
		runs[i] = measure{took: time.Since(started), requests: 2}
	}
	report("200: plan", "bare lists", workload.Median(runs))
}

// bare sends only the creates and deletes, ten at a time.
func bare(b *testing.B, c *Cloud) {
	hand, subnets := c.Hand(GRA), make([]Object, 100)
	timed := func(what string, pair func(i int)) {
		var group errgroup.Group
		group.SetLimit(10)
		cloudBefore, started := cloudCPU(), time.Now()
		for i := range subnets {
			group.Go(func() error {
				time.Sleep(2 * workload.Latency)
				pair(i)
				return nil
			})
		}
		Must(b, group.Wait())
		report(what, "bare API calls", measure{took: time.Since(started), requests: 2 * len(subnets), usage: usage{cloudCPU: cloudCPU() - cloudBefore}})
	}
	timed("200: apply", func(i int) { subnets[i] = hand.Subnet(fmt.Sprint("n", i), "10.0.0.0/24") })
	timed("200: destroy", func(i int) {
		hand.Delete("subnets/" + subnets[i].ID())
		hand.Delete("networks/" + subnets[i].Text("network_id"))
	})
}

// The proxy queues what is over the limit rather than refusing it, which the OpenStack provider would fail on.
func BenchmarkThrottled(b *testing.B) {
	throttled := func() *Cloud {
		c, limiter := project(b), rate.NewLimiter(20, 1)
		c.Add(faultproxy.Rule{Region: GRA, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if limiter.Wait(r.Context()) == nil {
				next.ServeHTTP(w, r)
			}
		}})
		return c
	}
	both := []contender{ours(throttled(), workload.Pairs(100)), peer(throttled(), workload.Pairs(100))}
	race("200 at 20 requests a second: apply", 1, both, apply...)
	race("200 at 20 requests a second: plan", 1, both, "plan")
	race("200 at 20 requests a second: destroy", 1, both, destroy...)
}

func Benchmark2000(b *testing.B) {
	c := project(b)
	large := ours(c, "")
	for _, size := range []int{1000, 2000} {
		large.Configure(workload.Mixed(size)).Apply().OK()
		racePlans(strconv.Itoa(size), large)
	}
	const single = `resource "holdfast_network" "n" {}`
	both := []contender{ours(c, single), peer(c, single)}
	for _, one := range both {
		one.Apply().OK()
	}
	race("1 in a project of 2000: plan", 9, both, "plan")
}

// BenchmarkFakeCloud has the same latency and none of Neutron's work, so it times only the CLI and Holdfast.
func BenchmarkFakeCloud(b *testing.B) {
	plans := func(what, config string) {
		c := Fake(b, fakecloud.Options{Regions: []string{GRA}})
		holdfast := ours(c, config)
		holdfast.Apply().OK()
		c.Add(faultproxy.Rule{Fault: faultproxy.Delay(workload.Latency)})
		racePlans(what+" on the fake cloud", holdfast)
	}
	plans("200", workload.Pairs(100))
	plans("2000", workload.Mixed(2000))
}
