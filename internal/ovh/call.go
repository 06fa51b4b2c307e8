package ovh

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
	"terraform-provider-holdfast/internal/transport"
)

// route escapes each segment, which go-ovh does not. An empty one is kept from addressing the collection.
func route(prefix string, segments ...string) string {
	for _, segment := range segments {
		if strings.Trim(segment, ".") == "" {
			segment = "-"
		}
		prefix += "/" + url.PathEscape(segment)
	}
	return prefix
}

// place builds the routes of a project and a region.
type place struct{ projectID, regionName string }

func (b *Backend) place(ctx context.Context, region string) (place, error) {
	project, err := b.Project(ctx)
	return place{project, strings.ToUpper(strings.TrimSpace(region))}, cloud.Unsent(err)
}

func (p place) project(path ...string) string {
	return route(route("/cloud/project", p.projectID), path...)
}
func (p place) region(path ...string) string {
	return route(p.project("region", p.regionName), path...)
}
func (p place) v2(path ...string) string {
	return route(route("/v2/publicCloud/project", p.projectID), path...)
}

func (p place) meta(id string) cloud.Meta {
	return cloud.Meta{ID: id, Region: p.regionName, ProjectID: p.projectID}
}

// request is one call.
type request struct {
	method, path string
	body         any
	cursor       string
}

func (r request) String() string { return r.method + " " + r.path }

func get[V any](ctx context.Context, b *Backend, path string) (V, error) {
	return send[V](ctx, b, request{method: http.MethodGet, path: path})
}

// send needs an answer: go-ovh would take an empty body or null for an empty listing.
func send[V any](ctx context.Context, b *Backend, r request) (V, error) {
	reply, err := b.call(ctx, r)
	return decode[V](r, reply, err)
}

func decode[V any](r request, reply *transport.Reply, err error) (V, error) {
	var value *V
	if err == nil && (json.Unmarshal(reply.Body, &value) != nil || value == nil) {
		err = transport.Unusable(r.String(), reply)
	}
	if err != nil {
		var zero V
		return zero, err
	}
	return *value, nil
}

func (b *Backend) call(ctx context.Context, r request) (*transport.Reply, error) {
	token, err := b.authorize(ctx)
	if err != nil {
		return nil, cloud.Unsent(err)
	}
	reply, err := b.http.Do(ctx, r.method, func() (*http.Request, error) { return b.sign(r, token) })
	if err == nil && reply.Status == http.StatusUnauthorized && token != nil {
		b.token.Forget(memo.Only{}, func(current *oauth2.Token) bool { return current == token })
		if token, err = b.authorize(ctx); err != nil {
			return nil, cloud.Unsent(err)
		}
		reply, err = b.http.Do(ctx, r.method, func() (*http.Request, error) { return b.sign(r, token) })
	}
	if err == nil && reply.Status >= http.StatusMultipleChoices {
		err = b.classify(r, reply)
	}
	return reply, err
}

// sign builds each attempt anew, since its time is part of the signature.
func (b *Backend) sign(r request, token *oauth2.Token) (*http.Request, error) {
	b.signing.Lock()
	defer b.signing.Unlock()
	signed, err := b.signer.NewRequest(r.method, r.path, r.body, true)
	if err != nil {
		return nil, err
	}
	if token != nil {
		token.SetAuthHeader(signed)
	}
	if strings.HasPrefix(r.path, "/v2/") {
		signed.Header.Set("X-Schemas-Version", "0.0") // these routes are marked alpha
	}
	if r.cursor != "" {
		signed.Header.Set("X-Pagination-Cursor", r.cursor)
	}
	return signed, nil
}

// authorize gets what signing needs from the server: its clock for keys, a token for an OAuth2 client.
func (b *Backend) authorize(ctx context.Context) (token *oauth2.Token, err error) {
	switch {
	case b.config.ApplicationKey != "":
		_, err = b.clock.Get(ctx, memo.Only{}, func(context.Context) (time.Duration, error) {
			b.signing.Lock()
			defer b.signing.Unlock()
			return b.signer.TimeDelta()
		})
		if _, ours := errors.AsType[*cloud.Error](err); err != nil && !ours && ctx.Err() == nil {
			err = cloud.Fail(cloud.NoAnswer, "OVHcloud's API is unavailable", "GET %s/auth/time gave no time.", b.config.Endpoint)
		}
	case b.config.ClientID != "":
		b.token.Forget(memo.Only{}, func(current *oauth2.Token) bool { return !current.Valid() })
		token, err = b.token.Get(ctx, memo.Only{}, b.fetchToken)
	}
	if err != nil && cloud.Evidence(err).Cause == transport.CauseUntrusted {
		err = cloud.Fail(cloud.Denied, "the API's certificate is not trusted", "%s", cloud.Evidence(err).Detail)
	}
	return token, err
}

// fetchToken does not use go-ovh's OAuth2, which has no deadline and refuses custom endpoints.
func (b *Backend) fetchToken(ctx context.Context) (*oauth2.Token, error) {
	client := transport.Client{Base: b.http.Base, Pace: b.pace, Repeatable: true}
	grant := clientcredentials.Config{
		ClientID: b.config.ClientID, ClientSecret: b.config.ClientSecret, TokenURL: b.config.TokenURL,
		Scopes: []string{"all"}, AuthStyle: oauth2.AuthStyleInParams,
	}
	token, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, client.HTTP()))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if refusal.ErrorCode != "" && refusal.Response.StatusCode < http.StatusTooManyRequests {
			return nil, cloud.Fail(cloud.Denied, "OVHcloud rejected the sign-in", "It answered %s. Check client_id and client_secret in %s.", refusal.ErrorCode, b.config.Source)
		}
		return nil, transport.Unusable("POST "+b.config.TokenURL, &transport.Reply{Status: refusal.Response.StatusCode, Header: refusal.Response.Header, Body: refusal.Body})
	}
	return token, err
}
