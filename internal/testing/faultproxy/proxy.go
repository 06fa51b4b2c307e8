// Package faultproxy stands in front of a cloud, real or fake, and makes it fail on demand. It also
// records every request. It is not in the release binary.
package faultproxy

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"

	"terraform-provider-holdfast/internal/testing/fakecloud"
)

// Request is what a rule can see of a request, and what the log keeps.
type Request struct {
	Method string
	// Region is empty for Keystone and for OVHcloud's global routes.
	Region string
	// Service is set only for the services beside Neutron.
	Service fakecloud.Service
	// Path is as the service sees it, with the query.
	Path string
	Body string
}

func (r Request) String() string { return r.Method + " " + r.Path }

// IsWrite reports whether the request could change a network.
func (r Request) IsWrite() bool {
	return r.Method != http.MethodGet && !strings.Contains(r.Path, "/auth/")
}

// Fault answers a request in place of next, or around it.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Rule applies a fault to the requests that match.
type Rule struct {
	// Region and Service, if set, must be the request's. A rule with only a region hits all its services.
	Region  string
	Service fakecloud.Service
	// Pattern, if set, is a regular expression for the method, a space and the path.
	Pattern string
	// Times is how many requests the rule applies to, or 0 for all.
	Times int
	Fault Fault

	used    int
	pattern *regexp.Regexp
}

// Proxy serves Keystone under /v3, each service under /SERVICE/REGION, and OVHcloud's API at the rest.
type Proxy struct {
	URL      string
	upstream Upstream
	close    func()
	// refusing is an address that we hold, and where nothing listens.
	refusing string

	mu    sync.Mutex
	rules []*Rule
	// catalog replaces URLs in Keystone's answers. An empty one drops the endpoint.
	catalog map[Endpoint]string
	log     []Request
}

// InMemory is a proxy that is reached through its RoundTrip alone.
func InMemory(upstream Upstream) *Proxy {
	return &Proxy{URL: "http://cloud.invalid", refusing: "http://refusing.invalid", upstream: upstream, catalog: map[Endpoint]string{}, close: func() {}}
}

// Listen serves on a free port of the loopback interface.
func Listen(upstream Upstream) (*Proxy, error) {
	p := InMemory(upstream)
	server := httptest.NewServer(p)
	held, err := net.Dial("tcp", server.Listener.Addr().String()) //nolint:noctx // loopback
	if err != nil {
		server.Close()
		return nil, err
	}
	p.URL, p.refusing = server.URL, "http://"+held.LocalAddr().String()
	p.close = func() {
		_ = held.Close()
		server.CloseClientConnections()
		server.Close()
	}
	return p, nil
}

// Close stops the proxy.
func (p *Proxy) Close() { p.close() }

// Add puts a rule in front of the others.
func (p *Proxy) Add(rule Rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rule.pattern = regexp.MustCompile(rule.Pattern)
	p.rules = append(p.rules, &rule)
}

// Heal ends all faults, and reports how many requests they hit.
func (p *Proxy) Heal() (hits int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, rule := range p.rules {
		hits += rule.used
	}
	p.rules = nil
	clear(p.catalog)
	return hits
}

// Drain returns the requests since the last call.
func (p *Proxy) Drain() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	log := p.log
	p.log = nil
	return log
}

// ServeHTTP implements [http.Handler].
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	next, to := p.route(r)
	if next == nil {
		next = http.NotFoundHandler()
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	for _, fault := range p.record(to, Request{Method: r.Method, Region: to.Region, Path: r.URL.RequestURI(), Body: string(body)}) {
		inner := next
		next = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fault(w, r, inner) })
	}
	next.ServeHTTP(w, r)
}

func (p *Proxy) record(to Endpoint, request Request) (faults []Fault) {
	if to.Service != fakecloud.Neutron {
		request.Service = to.Service
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = append(p.log, request)
	for _, rule := range p.rules {
		aimed := cmp.Or(rule.Region, to.Region) == to.Region && cmp.Or(rule.Service, to.Service) == to.Service
		if aimed && rule.pattern.MatchString(request.String()) && (rule.Times == 0 || rule.used < rule.Times) {
			rule.used++
			faults = append(faults, rule.Fault)
		}
	}
	return faults
}

// RoundTrip serves a request without a network.
func (p *Proxy) RoundTrip(request *http.Request) (response *http.Response, err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // the value that Reset panics with
			err = errors.Join(io.ErrUnexpectedEOF, request.Context().Err())
		} else if cause != nil {
			panic(cause)
		}
	}()
	served := request.Clone(request.Context())
	if served.Host = request.URL.Host; served.Body == nil {
		served.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, served)
	return recorder.Result(), nil
}
