package keystone

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/gophercloud/gophercloud/v2"

	"terraform-provider-holdfast/internal/backend/openstack/config"
	"terraform-provider-holdfast/internal/cloud"
)

// federatedToken trades an identity provider's access token for an unscoped Keystone token.
func federatedToken(ctx context.Context, keystone *gophercloud.ServiceClient, c config.Credentials) (string, error) {
	accessToken := c.Secret
	if c.Method == config.OIDCClientCredentials {
		var err error
		if accessToken, err = clientCredentialsToken(ctx, keystone.ProviderClient, c); err != nil {
			return "", signInFailure(c, "the identity provider", err)
		}
	}
	target := keystone.ServiceURL("OS-FEDERATION", "identity_providers", url.PathEscape(c.OIDC.IdentityProvider),
		"protocols", url.PathEscape(c.OIDC.Protocol), "auth")
	response, err := keystone.Request(ctx, http.MethodPost, target, &gophercloud.RequestOpts{ //nolint:bodyclose // gophercloud closes it
		MoreHeaders: map[string]string{"Authorization": "Bearer " + accessToken},
		OkCodes:     []int{http.StatusOK, http.StatusCreated},
	})
	if err != nil {
		return "", signInFailure(c, "Keystone", err)
	}
	return response.Header.Get("X-Subject-Token"), nil
}

// clientCredentialsToken goes through our own client, for its TLS settings, limits and evidence.
func clientCredentialsToken(ctx context.Context, client *gophercloud.ProviderClient, c config.Credentials) (string, error) {
	discovery := struct {
		TokenURL string `json:"token_endpoint"`
	}{c.OIDC.TokenURL}
	if discovery.TokenURL == "" {
		//nolint:bodyclose // gophercloud closes it
		if _, err := client.Request(ctx, http.MethodGet, c.OIDC.DiscoveryURL, &gophercloud.RequestOpts{JSONResponse: &discovery}); err != nil {
			return "", err
		}
	}
	var issued struct {
		AccessToken string `json:"access_token"`
		IDToken     string `json:"id_token"`
	}
	form := url.Values{"grant_type": {"client_credentials"}, "scope": {c.OIDC.Scope}}
	_, err := client.Request(ctx, http.MethodPost, discovery.TokenURL, &gophercloud.RequestOpts{ //nolint:bodyclose // gophercloud closes it
		RawBody: strings.NewReader(form.Encode()), JSONResponse: &issued, OkCodes: []int{http.StatusOK},
		MoreHeaders: map[string]string{
			"Content-Type":  "application/x-www-form-urlencoded",
			"Authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte(c.OIDC.ClientID+":"+c.Secret)),
		},
	})
	if c.OIDC.TokenField == "id_token" {
		issued.AccessToken = issued.IDToken
	}
	if err == nil && issued.AccessToken == "" {
		err = cloud.Fail(cloud.NoAnswer, "its answer is malformed", "It holds no %s.", c.OIDC.TokenField)
	}
	return issued.AccessToken, err
}
