package neutron

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"terraform-provider-holdfast/internal/backend/openstack/config"
	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

// session is one sign-in.
type session struct {
	token     string
	project   string
	endpoints []tokens.Endpoint
	since     time.Time
}

// session signs in on first use, so that a Keystone outage is one more reason to hold the state.
func (b *Backend) session(ctx context.Context, access *config.Access) (*session, error) {
	return b.sessions.Get(ctx, access.Credentials, func(ctx context.Context) (*session, error) {
		client := &transport.Client{Base: b.networks[access], Timeouts: b.options.Timeouts, Repeatable: true}
		signedIn, err := signIn(ctx, b.sdk(client, access.Credentials.URL), access.Credentials)
		return signedIn, cloud.Unsent(err)
	})
}

// renew replaces a session, once for all the requests that hold it.
func (b *Backend) renew(ctx context.Context, access *config.Access, stale *session) (*session, error) {
	b.sessions.Forget(access.Credentials, func(current *session) bool { return current == stale })
	return b.session(ctx, access)
}

func (b *Backend) sdk(client *transport.Client, endpoint string) *gophercloud.ServiceClient {
	provider := &gophercloud.ProviderClient{HTTPClient: *client.HTTP()}
	provider.UserAgent.Prepend(b.options.UserAgent)
	return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: endpoint}
}

type tokenResult interface {
	ExtractProject() (*tokens.Project, error)
	ExtractServiceCatalog() (*tokens.ServiceCatalog, error)
}

func newSession(credentials config.Credentials, token string, result tokenResult) (*session, error) {
	project, projectErr := result.ExtractProject()
	catalog, catalogErr := result.ExtractServiceCatalog()
	if token == "" || projectErr != nil || catalogErr != nil {
		return nil, cloud.Fail(cloud.NoAnswer, "Keystone's answer is malformed", "%s gave no token.", credentials.URL)
	}
	if project == nil {
		return nil, cloud.Fail(cloud.Denied, "the credentials name no project",
			"In %s, project_id or project_name is missing (OS_PROJECT_ID in the environment).", credentials.Source)
	}
	signedIn := &session{token: token, project: project.ID, since: time.Now()}
	for _, service := range catalog.Entries {
		for _, endpoint := range service.Endpoints {
			if service.Type == "network" {
				endpoint.RegionID = cmp.Or(endpoint.RegionID, endpoint.Region)
				signedIn.endpoints = append(signedIn.endpoints, endpoint)
			}
		}
	}
	return signedIn, nil
}

// endpoint is the region's name as the catalog spells it, and its Neutron URL ending in /v2.0/.
func (s *session) endpoint(access *config.Access, region string) (name, url string, err error) {
	name, url = region, access.Endpoint
	var listed []string
	for _, endpoint := range s.endpoints {
		listed = append(listed, endpoint.RegionID+" ("+endpoint.Interface+")")
		if cloud.SameRegion(endpoint.RegionID, region) && endpoint.Interface == access.Interface {
			name, url = endpoint.RegionID, cmp.Or(url, endpoint.URL)
		}
	}
	if url == "" {
		return "", "", cloud.Fail(cloud.NoAnswer, "it is not in the service catalog",
			"Keystone lists no %s network endpoint for %s, only for: %s.", access.Interface, region, strings.Join(listed, ", ")).WithOutcome(cloud.NotSent)
	}
	return name, strings.TrimSuffix(strings.TrimRight(url, "/"), "/v2.0") + "/v2.0/", nil
}
