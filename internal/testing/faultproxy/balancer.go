package faultproxy

import (
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-holdfast/internal/testing/fakecloud"
)

// Balancer is a load balancer's choice: whether a request goes to the one odd back end.
type Balancer func(*http.Request) bool

// Always has no other back end.
func Always(*http.Request) bool { return true }

// InTurn takes n back ends in turn, the odd one first.
func InTurn(n int) Balancer {
	var turn atomic.Int64
	return func(*http.Request) bool { return (turn.Add(1)-1)%int64(n) == 0 }
}

// Randomly takes one of n back ends at random.
func Randomly(n int, seed uint64) Balancer {
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // seeded on purpose
	return func(*http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		return random.IntN(n) == 0
	}
}

// ByPathHash takes one of n back ends by a hash of the path without its query, so the same path always gets the same.
func ByPathHash(n int, seed uint64) Balancer {
	return func(r *http.Request) bool {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(r.URL.Path))
		return rand.New(rand.NewPCG(seed, hash.Sum64())).IntN(n) == 0 //nolint:gosec // seeded on purpose
	}
}

// ByPrefix gives the odd back end all paths that start in one of these ways.
func ByPrefix(prefixes ...string) Balancer {
	return func(r *http.Request) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) })
	}
}

// Behind applies a fault to the requests that a load balancer gives to the odd back end.
func Behind(balancer Balancer, fault Fault) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if balancer(r) {
			fault(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// BadBackEnd gives a region's Neutron one back end that reads and writes another region's database.
func (p *Proxy) BadBackEnd(region, other string, balancer Balancer) {
	p.Add(Rule{Region: region, Service: fakecloud.Neutron, Fault: Behind(balancer, p.DatabaseOf(other))})
}

// DatabaseOf answers from a region's database, for Neutron and for the regional routes of OVHcloud's API.
func (p *Proxy) DatabaseOf(other string) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		match := ovhRegion.FindStringSubmatch(r.URL.Path)
		if match == nil {
			p.upstream.Neutron[other].ServeHTTP(w, r)
			return
		}
		r = r.Clone(r.Context())
		r.URL.Path = strings.Replace(r.URL.Path, match[0], "/region/"+other+"/", 1)
		r.Header.Set("Authorization", "Bearer "+fakecloud.AccessToken) // the signature covered the path
		Replace(`"`+other+`"`, `"`+match[1]+`"`)(w, r, p.upstream.OVH)
	}
}
