package neutron

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/osconfig"
	"terraform-provider-holdfast/internal/transport"
)

// session is one sign-in.
type session struct {
	token     string
	project   string
	endpoints []tokens.Endpoint
	since     time.Time
}

// session signs in on first use, so that a Keystone outage is one more reason to hold the state.
func (b *Backend) session(ctx context.Context, access *osconfig.Access) (*session, error) {
	return b.sessions.Get(ctx, access.Credentials, func(ctx context.Context) (*session, error) {
		client := &transport.Client{Base: b.networks[access], Pace: b.options.Pace, Repeatable: true}
		signedIn, err := signIn(ctx, b.sdk(client, access.Credentials.URL), access.Credentials)
		return signedIn, cloud.Unsent(err)
	})
}

// renew replaces a session, once for all the requests that hold it.
func (b *Backend) renew(ctx context.Context, access *osconfig.Access, stale *session) (*session, error) {
	b.sessions.Forget(access.Credentials, func(current *session) bool { return current == stale })
	return b.session(ctx, access)
}

func (b *Backend) sdk(client *transport.Client, endpoint string) *gophercloud.ServiceClient {
	provider := &gophercloud.ProviderClient{HTTPClient: *client.HTTP()}
	provider.UserAgent.Prepend(b.options.UserAgent)
	return &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: endpoint}
}

func signIn(ctx context.Context, keystone *gophercloud.ServiceClient, credentials osconfig.Credentials) (*session, error) {
	options, err := authOptions(ctx, keystone, credentials)
	if err != nil {
		return nil, err
	}
	if credentials.Method == osconfig.Token {
		// A token that is already scoped is used as it is: one from an application credential cannot be exchanged.
		own := *keystone
		own.MoreHeaders = map[string]string{"X-Auth-Token": credentials.Secret}
		result := tokens.Get(ctx, &own, credentials.Secret)
		if project, err := result.ExtractProject(); err == nil && project != nil && isProject(*project, credentials.Project) {
			return newSession(credentials, credentials.Secret, result)
		} else if result.Err != nil && !isAnswer(result.Err) {
			return nil, signInFailure(credentials, "Keystone", result.Err)
		}
	}
	result := tokens.Create(ctx, keystone, options)
	if result.Err != nil {
		return nil, signInFailure(credentials, "Keystone", result.Err)
	}
	return newSession(credentials, result.Header.Get("X-Subject-Token"), result)
}

func isProject(project tokens.Project, wanted osconfig.Named) bool {
	return wanted == osconfig.Named{} || wanted.ID == project.ID || wanted.Name == project.Name
}

func authOptions(ctx context.Context, keystone *gophercloud.ServiceClient, c osconfig.Credentials) (*gophercloud.AuthOptions, error) {
	options := &gophercloud.AuthOptions{Scope: &gophercloud.AuthScope{ProjectID: c.Project.ID, ProjectName: c.Project.Name}}
	if c.Project.Name != "" {
		options.Scope.DomainID, options.Scope.DomainName = c.ProjectDomain.ID, c.ProjectDomain.Name
	}
	withUser := func() {
		options.UserID, options.Username = c.User.ID, c.User.Name
		if c.User.ID == "" {
			options.DomainID, options.DomainName = c.UserDomain.ID, c.UserDomain.Name
		}
	}
	var err error
	switch c.Method {
	case osconfig.Password:
		withUser()
		options.Password = c.Secret
	case osconfig.ApplicationCredential:
		withUser()
		options.ApplicationCredentialID, options.ApplicationCredentialName = c.ApplicationCredential.ID, c.ApplicationCredential.Name
		options.ApplicationCredentialSecret = c.Secret
	case osconfig.Token:
		options.TokenID = c.Secret
	case osconfig.OIDCClientCredentials, osconfig.OIDCAccessToken:
		options.TokenID, err = federatedToken(ctx, keystone, c)
	}
	return options, err
}

type tokenResult interface {
	ExtractProject() (*tokens.Project, error)
	ExtractServiceCatalog() (*tokens.ServiceCatalog, error)
}

func newSession(credentials osconfig.Credentials, token string, result tokenResult) (*session, error) {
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

func isAnswer(err error) bool {
	_, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	return ok
}

// signInFailure tells a rejection, in the service's own words, from an outage.
func signInFailure(credentials osconfig.Credentials, service string, err error) *cloud.Error {
	response, answered := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	if !answered {
		failure, ours := errors.AsType[*cloud.Error](err)
		if !ours {
			return cloud.Fail(cloud.NoAnswer, service+"'s answer is malformed", "Check the URLs in %s.", credentials.Source)
		}
		if failure.Cause == transport.CauseUntrusted {
			return cloud.Fail(cloud.Denied, service+"'s certificate is not trusted",
				"%s For a private CA, set cacert (OS_CACERT). The credentials are from %s.", failure.Detail, credentials.Source)
		}
		return cloud.Fail(cloud.NoAnswer, service+" is unavailable", "%v", failure)
	}
	reply := replyOf(response)
	var body struct {
		Error json.RawMessage `json:"error"`
	}
	// Keystone answers 404 to a token that has expired.
	rejections := []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}
	if credentials.Method == osconfig.Token || credentials.Method == osconfig.ApplicationCredential {
		rejections = append(rejections, http.StatusNotFound)
	}
	if json.Unmarshal(reply.Body, &body) == nil && body.Error != nil && slices.Contains(rejections, reply.Status) {
		return cloud.Fail(cloud.Denied, service+" rejected the sign-in",
			"It answered %d to the %s sign-in from %s.%s Check the user, secret, project and domains there, and that they have not expired.",
			reply.Status, credentials.Method, credentials.Source, transport.RequestNote(reply))
	}
	return cloud.Fail(cloud.NoAnswer, service+" is unavailable", "%v", transport.Unusable(response.Method+" "+response.URL, reply))
}

func replyOf(response gophercloud.ErrUnexpectedResponseCode) *transport.Reply {
	return &transport.Reply{Status: response.Actual, Header: response.ResponseHeader, Body: response.Body}
}

// endpoint is the region's name as the catalog spells it, and its Neutron URL ending in /v2.0/.
func (s *session) endpoint(access *osconfig.Access, region string) (name, url string, err error) {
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
			"Keystone lists no %s network endpoint for %s, only for: %s.", access.Interface, region, strings.Join(listed, ", ")).WithFate(cloud.NotSent)
	}
	return name, strings.TrimSuffix(strings.TrimRight(url, "/"), "/v2.0") + "/v2.0/", nil
}
