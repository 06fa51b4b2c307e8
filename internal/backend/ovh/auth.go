package ovh

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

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
	if cloud.HasReason(err, cloud.ReasonUntrusted) {
		err = cloud.Fail(cloud.Denied, "the API's certificate is not trusted",
			"%s Check the endpoint. Behind a proxy that inspects TLS, add its CA to the system's.", cloud.Evidence(err).Detail)
	}
	return token, err
}

// fetchToken does not use go-ovh's OAuth2, which has no deadline and refuses custom endpoints.
func (b *Backend) fetchToken(ctx context.Context) (*oauth2.Token, error) {
	client := transport.Client{Base: b.http.Base, Timeouts: b.timeouts, Repeatable: true}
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
