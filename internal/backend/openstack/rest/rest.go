// Package rest sends requests to any service of an OpenStack catalog, with a token that it keeps fresh.
package rest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"
	"golang.org/x/time/rate"

	"terraform-provider-holdfast/internal/backend/openstack/keystone"
	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

// Client is one service, in every region.
type Client struct {
	Keystone *keystone.Client
	Service  cloud.Service
	// Aliases are the other types that catalogs list the service under.
	Aliases []string
	// Root turns the catalog's URL into the one that paths start from, ending in a slash.
	Root func(catalogURL, project string) string
	// Classify turns a refusal into evidence.
	Classify func(Request, Answer) *cloud.Error
	// Headers go with every request.
	Headers map[string]string
	// Limiter spaces the requests out, if set.
	Limiter *rate.Limiter
}

// Request is one call.
type Request struct {
	Method string
	Region string
	// Path is escaped segment by segment.
	Path  []string
	Query url.Values
	Body  any
	// Headers go with this request alone.
	Headers map[string]string
	// Missing are the error types by which the service denies the object that the request is about.
	Missing []string
}

// Answer is a reply. A status of success says nothing yet about its body.
type Answer struct {
	*transport.Reply
	// Request is the method and URL, for messages.
	Request string
	// Region is as the catalog spells it.
	Region string
}

// Unusable is the evidence in an answer that is not what the service would say.
func (a Answer) Unusable() *cloud.Error { return transport.Unusable(a.Request, a.Reply) }

// HasStatus is false too if there was no reply.
func (a Answer) HasStatus(status int) bool { return a.Reply != nil && a.Status == status }

// Decode reads the value under a key, which must be there.
func Decode[V any](a Answer, key string) (V, error) {
	var envelope map[string]json.RawMessage
	var value *V
	if json.Unmarshal(a.Body, &envelope) != nil || json.Unmarshal(envelope[key], &value) != nil || value == nil {
		var zero V
		return zero, a.Unusable()
	}
	return *value, nil
}

// Call sends a request, and once more after a new sign-in if that could help.
func (c *Client) Call(ctx context.Context, r Request) (Answer, error) {
	session, err := c.Keystone.Session(ctx, r.Region)
	if err != nil {
		return Answer{}, cloud.Unsent(err)
	}
	a, err := c.send(ctx, session, r)
	// The catalog comes with the token, so only a new sign-in shows a region that has returned.
	staleCatalog := cloud.HasReason(err, cloud.ReasonNotInCatalog) && time.Since(session.Since) >= c.Keystone.Options.Timeouts.Reprobe()
	if !a.HasStatus(http.StatusUnauthorized) && !staleCatalog {
		return a, err
	}
	if session, err = c.Keystone.Renew(ctx, r.Region, session); err != nil {
		return Answer{}, cloud.Unsent(err)
	}
	return c.send(ctx, session, r)
}

func (c *Client) send(ctx context.Context, session *keystone.Session, r Request) (Answer, error) {
	endpoint, err := c.Keystone.Endpoint(session, r.Region, c.Service, c.Aliases...)
	if err != nil {
		return Answer{}, err
	}
	for _, segment := range r.Path {
		if segment == "" || segment == "." || segment == ".." { // would address the whole collection
			return Answer{}, cloud.Fail(cloud.Invalid, "an ID is missing", "No %s can be addressed by %q. Check the IDs in this resource's arguments and state.", r.Path[0], segment)
		}
	}
	root := c.Root(endpoint.URL, session.Project)
	target := root + strings.Join(cloud.Each(r.Path, url.PathEscape), "/")
	a := Answer{Request: r.Method + " " + target, Region: endpoint.Region}
	if len(r.Query) > 0 {
		target += "?" + r.Query.Encode()
	}
	headers := map[string]string{"X-Auth-Token": session.Token, "Cache-Control": "no-cache"}
	maps.Copy(headers, c.Headers)
	maps.Copy(headers, r.Headers)
	client := &transport.Client{Base: c.Keystone.Network(r.Region), Timeouts: c.Keystone.Options.Timeouts, Limiter: c.Limiter}
	response, err := c.Keystone.SDK(client, root).Request(ctx, r.Method, target, &gophercloud.RequestOpts{
		JSONBody: r.Body, KeepResponseBody: true, MoreHeaders: headers,
		OkCodes: []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent},
	})
	if refusal, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		a.Reply = keystone.ReplyOf(refusal)
		return a, c.Classify(r, a)
	}
	if err != nil {
		return a, cloud.Evidence(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	a.Reply = &transport.Reply{Status: response.StatusCode, Header: response.Header, Body: body}
	return a, err
}
