package neutron

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

// request is one call to a region's Neutron.
type request struct {
	method string
	region string
	// path is escaped segment by segment.
	path  []string
	query url.Values
	body  any
	// missing are the error types by which Neutron denies the object that the request is about.
	missing []string
}

// answer is a reply with a status of success, which says nothing yet about its body.
type answer struct {
	*transport.Reply
	request string
	// region is as the catalog spells it.
	region string
}

func (a answer) malformed() error { return transport.Unusable(a.request, a.Reply) }

// decode reads the value under a key, which must be there.
func decode[V any](a answer, key string) (V, error) {
	var envelope map[string]json.RawMessage
	var value *V
	if json.Unmarshal(a.Body, &envelope) != nil || json.Unmarshal(envelope[key], &value) != nil || value == nil {
		var zero V
		return zero, a.malformed()
	}
	return *value, nil
}

func (b *Backend) call(ctx context.Context, r request) (answer, error) {
	access := b.config.For(r.region)
	signedIn, err := b.session(ctx, access)
	if err != nil {
		return answer{}, cloud.Unsent(err)
	}
	if project, err := b.Project(ctx); err == nil && project != signedIn.project {
		return answer{}, cloud.Fail(cloud.Denied, "the region signs in to another project",
			"Its own values in clouds.yaml lead to project %s, not %s. Give it a provider block of its own.", signedIn.project, project)
	}
	a, err := b.send(ctx, signedIn, r)
	_, _, unlisted := signedIn.endpoint(access, r.region)
	expired := a.Reply != nil && a.Status == http.StatusUnauthorized
	// The catalog comes with the token, so only a new sign-in shows a region that has returned.
	if expired || unlisted != nil && time.Since(signedIn.since) >= b.options.Timeouts.Reprobe() {
		if signedIn, err = b.renew(ctx, access, signedIn); err != nil {
			return answer{}, cloud.Unsent(err)
		}
		return b.send(ctx, signedIn, r)
	}
	return a, err
}

func (b *Backend) send(ctx context.Context, signedIn *session, r request) (answer, error) {
	access := b.config.For(r.region)
	region, endpoint, err := signedIn.endpoint(access, r.region)
	if err != nil {
		return answer{}, err
	}
	for _, segment := range r.path {
		if segment == "" || segment == "." || segment == ".." { // would address the whole collection
			return answer{}, cloud.Fail(cloud.Invalid, "an ID is missing", "No %s can be addressed by %q. Check the IDs in this resource's arguments and state.", r.path[0], segment)
		}
	}
	target := endpoint + strings.Join(cloud.Each(r.path, url.PathEscape), "/")
	a := answer{request: r.method + " " + target, region: region}
	if len(r.query) > 0 {
		target += "?" + r.query.Encode()
	}
	client := &transport.Client{Base: b.networks[access], Timeouts: b.options.Timeouts, Limiter: b.limiter}
	response, err := b.sdk(client, endpoint).Request(ctx, r.method, target, &gophercloud.RequestOpts{
		JSONBody: r.body, KeepResponseBody: true,
		OkCodes:     []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent},
		MoreHeaders: map[string]string{"X-Auth-Token": signedIn.token, "Cache-Control": "no-cache"},
	})
	if refusal, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err); ok {
		a.Reply = replyOf(refusal)
		return a, classify(r, a)
	}
	if err != nil {
		return a, cloud.Evidence(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	a.Reply = &transport.Reply{Status: response.StatusCode, Header: response.Header, Body: body}
	return a, err
}
