package fakecloud

import (
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"sync"
)

// Freezer gives a function that copies a region's database. The copy answers reads, as Neutron and as OVHcloud's API.
func (c *Cloud) Freezer(name string) func() http.Handler {
	// The faces are slow to build, so all copies take turns behind the same ones.
	replica := &Cloud{options: c.options, regions: maps.Clone(c.regions), databases: c.databases, projects: c.projects, tokens: c.tokens}
	replica.regions[name] = &region{}
	neutron, ovh := sync.OnceValue(func() http.Handler { return replica.Neutron(name) }), sync.OnceValue(replica.OVH)
	return func() http.Handler {
		c.mu.Lock()
		defer c.mu.Unlock()
		frozen := c.regions[name].freeze()
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c.mu.Lock()
			defer c.mu.Unlock()
			*replica.regions[name], replica.ovh = *frozen(), c.ovh
			if strings.HasPrefix(r.URL.Path, "/v2.0/") {
				neutron().ServeHTTP(w, r)
			} else {
				ovh().ServeHTTP(w, r)
			}
		})
	}
}

// freeze saves the rows now, and builds a region of them only if that is ever read.
func (r *region) freeze() func() *region {
	saved := map[string][]byte{}
	for table, rows := range r.rows {
		saved[table], _ = json.Marshal(rows) // plain data
	}
	return sync.OnceValue(func() *region {
		frozen := newRegion(r.name, r.options)
		frozen.policies = r.policies
		for table, rows := range saved {
			_ = frozen.rows[table].restore(rows) // which were just saved
		}
		return frozen
	})
}
