// Package ovh is the back end for OVHcloud's own API. It reads and proves through the stable regional v1
// routes, and uses v2 only for writes that v1 lacks and for descriptions on request.
package ovh

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	goovh "github.com/ovh/go-ovh/ovh"
	"golang.org/x/oauth2"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/pace"
	"terraform-provider-holdfast/internal/transport"
)

const workaround = "It works through OpenStack's API, on the same objects: create an OpenStack user for the project, " +
	"give the provider those credentials, and set api = \"openstack\"."

// Backend implements [cloud.Backend].
type Backend struct {
	config *Config
	pace   pace.Pace
	http   *transport.Client
	stores []cloud.AnyStore

	// signing guards signer, which writes to itself for every request.
	signing sync.Mutex
	signer  *goovh.Client

	clock   memo.Table[memo.Only, time.Duration]
	token   memo.Table[memo.Only, *oauth2.Token]
	project memo.Table[memo.Only, string]
	vRack   memo.Table[memo.Only, string]
	vlans   memo.Table[int64, *sync.Mutex]
}

// New makes no request.
func New(config *Config, options transport.Options) *Backend {
	b := &Backend{config: config, pace: options.Pace, http: &transport.Client{
		Base: cmp.Or[http.RoundTripper](options.Network, transport.Network(nil)), Pace: options.Pace,
		Limiter: transport.NewLimiter(options.RequestsPerSecond.Value),
	}}
	// Built by hand, since go-ovh's constructors read the environment and the files again.
	b.signer = &goovh.Client{
		AppKey: config.ApplicationKey, AppSecret: config.ApplicationSecret, ConsumerKey: config.ConsumerKey,
		AccessToken: config.AccessToken, Client: b.http.HTTP(), UserAgent: options.UserAgent,
	}
	_ = b.signer.SetEndpoint(config.Endpoint) // fails only for a trailing slash, which Load removes
	remember := transport.RememberSignIn(options.Pace)
	b.clock.KeepError, b.token.KeepError, b.project.KeepError, b.vRack.KeepError = remember, remember, remember, remember
	b.stores = []cloud.AnyStore{networkStore{b}, subnetStore{b}, gatewayStore{b}, interfaceStore{gatewayStore{b}}, floatingIPStore{b}}
	return b
}

// Traits implements [cloud.Backend].
func (*Backend) Traits() cloud.Traits {
	return cloud.Traits{Name: "OVHcloud's API", Eventual: true, Workaround: workaround}
}

// Stores implements [cloud.Backend].
func (b *Backend) Stores() []cloud.AnyStore { return b.stores }

// Project implements [cloud.Backend]. If none is configured and the account has one, it is that.
func (b *Backend) Project(ctx context.Context) (string, error) {
	return b.project.Get(ctx, memo.Only{}, func(ctx context.Context) (string, error) {
		id := b.config.Project
		if id == "" {
			ids, err := get[[]string](ctx, b, "/cloud/project")
			if err != nil {
				return "", unproven(err)
			}
			if len(ids) != 1 {
				return "", unusable(*b.config, "project_id is missing (OVH_CLOUD_PROJECT_SERVICE in the environment); the account has %v", ids)
			}
			id = ids[0]
		}
		return id, b.checkProject(ctx, id)
	})
}

func (b *Backend) checkProject(ctx context.Context, id string) error {
	project, err := get[struct {
		Status string `json:"status"`
	}](ctx, b, route("/cloud/project", id))
	switch {
	case err != nil && cloud.Evidence(err).Cause == causeUnknownProject:
		return cloud.Fail(cloud.Denied, "OVHcloud does not know the project", "Project %s does not exist, or is not this account's. "+
			"Check project_id and the endpoint. The credentials are from %s.", id, b.config.Source)
	case err != nil:
		return unproven(err)
	case project.Status == "":
		return cloud.Fail(cloud.NoAnswer, "its answer is malformed", "It shows project %s without a status.", id)
	case project.Status != "ok":
		return cloud.Fail(cloud.Denied, "the project is "+project.Status, "See project %s in the OVHcloud control panel.", id)
	}
	return nil
}

// Regions implements [cloud.Backend]. A region that has dropped out of the project's list may still show
// in its vRack networks. Regions for storage alone are left out.
func (b *Backend) Regions(ctx context.Context) ([]string, error) {
	p, err := b.place(ctx, "")
	if err != nil {
		return nil, err
	}
	names, err := get[[]string](ctx, b, p.project("region"))
	if err != nil {
		return nil, unproven(err)
	}
	storageOnly := make([]bool, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		all.Go(func() {
			region, err := get[wireRegion](ctx, b, p.project("region", name))
			storageOnly[i] = err == nil && region.Status == up && len(region.Services) > 0 && region.network() == ""
		})
	}
	all.Wait()
	var regions []string
	for i, name := range names {
		if !storageOnly[i] {
			regions = append(regions, name)
		}
	}
	networks, _ := get[[]wireVRackNetwork](ctx, b, p.project("network", "private")) // only ever adds to the list
	for _, network := range networks {
		regions = append(regions, cloud.Each(network.Regions, func(part wireVRackPart) string { return part.Region })...)
	}
	slices.Sort(regions)
	return slices.Compact(regions), nil
}
