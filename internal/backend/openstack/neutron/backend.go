// Package neutron is the back end for OpenStack: Keystone for signing in, and one Neutron per region.
package neutron

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"terraform-provider-holdfast/internal/backend/openstack/config"
	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// ovhRequestsPerSecond is the limit that OVHcloud documents for its Neutron, per project.
const ovhRequestsPerSecond = 20

// Backend implements [cloud.Backend].
type Backend struct {
	config   *config.Config
	options  transport.Options
	limiter  *rate.Limiter
	networks map[*config.Access]http.RoundTripper
	sessions memo.Table[config.Credentials, *session]
	policies memo.Table[string, []qosPolicy]
	stores   []cloud.AnyStore
}

// New makes no request.
func New(clouds *config.Config, options transport.Options) *Backend {
	b := &Backend{config: clouds, options: options, networks: map[*config.Access]http.RoundTripper{}}
	b.limiter = transport.NewLimiter(options.RequestsPerSecond.Or(defaultRate(clouds.Default.Credentials.URL)))
	b.sessions.KeepError = transport.RememberSignIn(options.Timeouts)
	for _, access := range append(slices.Collect(maps.Values(clouds.Regions)), clouds.Default) {
		b.networks[access] = cmp.Or[http.RoundTripper](options.Network, transport.Network(access.TLS))
	}
	b.stores = []cloud.AnyStore{
		b.networkStore(), b.subnetStore(), b.portStore(), b.shareStore(),
		b.routerStore(), interfaceStore{b.portStore()}, routeStore{b.routerStore().collection},
		b.floatingIPStore(), associationStore{b.floatingIPStore()},
		b.groupStore(), b.ruleStore(),
	}
	return b
}

func defaultRate(keystone string) int64 {
	if parsed, err := url.Parse(keystone); err == nil {
		for _, domain := range []string{".ovh.net", ".ovh.us"} {
			if strings.HasSuffix(parsed.Hostname(), domain) {
				return ovhRequestsPerSecond
			}
		}
	}
	return 0
}

// Traits implements [cloud.Backend].
func (*Backend) Traits() cloud.Traits { return cloud.Traits{Name: "OpenStack's API"} }

// Stores implements [cloud.Backend].
func (b *Backend) Stores() []cloud.AnyStore { return b.stores }

// Running implements [cloud.Backend]. Neutron has no operations.
func (*Backend) Running(context.Context, string) (bool, error) { return false, nil }

// Project implements [cloud.Backend].
func (b *Backend) Project(ctx context.Context) (string, error) {
	session, err := b.session(ctx, b.config.Default)
	if err != nil {
		return "", err
	}
	return session.project, nil
}

// Regions implements [cloud.Backend].
func (b *Backend) Regions(ctx context.Context) ([]string, error) {
	session, err := b.session(ctx, b.config.Default)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, endpoint := range session.endpoints {
		names = append(names, endpoint.RegionID)
	}
	for name := range b.config.Regions {
		if !slices.ContainsFunc(names, func(listed string) bool { return cloud.SameRegion(listed, name) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
