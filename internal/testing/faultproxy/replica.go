package faultproxy

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

// Freeze copies the database as it is just before a write. The copy answers reads, or passes them on.
type Freeze func(write *http.Request, database http.Handler) Fault

// Replica is a read replica that each write reaches after a lag. It answers the reads that the balancer gives it,
// and all else goes to the primary. A change that bypasses the proxy arrives with the write after it, or sooner.
func Replica(lag time.Duration, balancer Balancer, freeze Freeze) Fault {
	type version struct {
		until time.Time
		serve Fault
	}
	var mu sync.Mutex
	var versions []version
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		var frozen, serve Fault
		if r.Method != http.MethodGet {
			frozen = freeze(r, next)
		}
		mu.Lock()
		versions = slices.DeleteFunc(versions, func(v version) bool { return !time.Now().Before(v.until) })
		if frozen != nil {
			versions = append(versions, version{time.Now().Add(lag), frozen})
		} else if len(versions) > 0 && balancer(r) {
			serve = versions[0].serve
		}
		mu.Unlock()
		if serve != nil {
			serve(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// FreezeFake copies a region of the fake cloud, from its Freezer.
func FreezeFake(freezer func() http.Handler) Freeze {
	return func(*http.Request, http.Handler) Fault { return servedBy(freezer()) }
}
