package testbed

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
)

// InMemory is a new fake cloud that opens no socket, so that it can run on a simulated clock.
func InMemory(t testing.TB, options fakecloud.Options) *Cloud {
	fake := fakecloud.New(options)
	c := &Cloud{Fake: fake, Account: Account{"demo", fake.ProjectID("demo")}, upstream: faultproxy.Fronting(fake, options.Regions)}
	return c.ForkInMemory(t)
}

// ForkInMemory is the same project through a proxy of its own, which opens no socket.
func (c *Cloud) ForkInMemory(t testing.TB) *Cloud {
	fork := *c
	fork.t, fork.Proxy = t, faultproxy.InMemory(c.upstream)
	return &fork
}

// Validated is the same cloud, and fails the test for whatever breaks OVHcloud's schemas.
func (c *Cloud) Validated() *Cloud {
	checked := *c
	checked.upstream.OVH = validated(c.t, c.upstream.OVH)
	return checked.ForkInMemory(c.t)
}

// NewResult is the empty result of a run that needs no CLI.
func NewResult(t T, args ...string) *Result { return newResult(t, args, 0, "", "") }

// Edited is a configuration with texts replaced: old and new in turn. Each must be there.
func Edited(t T, config string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(config, pair[0]) {
			t.Fatalf("the configuration lacks %q", pair[0])
		}
		config = strings.ReplaceAll(config, pair[0], pair[1])
	}
	return config
}
