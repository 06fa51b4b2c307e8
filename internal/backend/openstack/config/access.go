package config

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// Method is a way of signing in to Keystone.
type Method string

// The methods, under their auth_type names.
const (
	Password              Method = "password"
	Token                 Method = "token"
	ApplicationCredential Method = "applicationcredential"
	OIDCClientCredentials Method = "oidcclientcredentials"
	OIDCAccessToken       Method = "oidcaccesstoken"
)

// Access is the way into one or more regions.
type Access struct {
	Credentials Credentials
	TLS         *tls.Config
	// Interface is public, internal or admin.
	Interface string
}

// Credentials are what one sign-in needs.
type Credentials struct {
	// Source says where they came from, for messages.
	Source string
	// URL is Keystone's, ending in /v3/.
	URL    string
	Method Method
	// Secret is the password, token, or secret of the application credential or OIDC client.
	Secret                string
	User                  Named
	UserDomain            Named
	Project               Named
	ProjectDomain         Named
	ApplicationCredential Named
	OIDC                  OIDC
}

// Named is something known by its ID or, failing that, its name.
type Named struct{ ID, Name string }

// OIDC is a federated sign-in.
type OIDC struct {
	ClientID, DiscoveryURL, TokenURL, Scope, TokenField string
	IdentityProvider, Protocol                          string
}

func (s Settings) named(idKey, nameKey string) Named {
	if s[idKey] != "" {
		return Named{ID: s[idKey]}
	}
	return Named{Name: s[nameKey]}
}

func (s Settings) domain(of string) Named {
	return cmp.Or(s.named(of+"_domain_id", of+"_domain_name"), s.named("domain_id", "domain_name"),
		Named{ID: cmp.Or(s["default_domain"], "default")})
}

func newAccess(s Settings, source string) (*Access, error) {
	access := &Access{
		Interface: strings.TrimSuffix(strings.ToLower(cmp.Or(s["network_interface"], s["interface"], "public")), "url"),
	}
	var credentialsErr, tlsErr error
	access.Credentials, credentialsErr = newCredentials(s, source+s.quotesNote())
	access.TLS, tlsErr = newTLS(s)
	err := cmp.Or(s.checkQuotes(), credentialsErr, tlsErr)
	if err == nil && !slices.Contains([]string{"public", "internal", "admin"}, access.Interface) {
		err = fmt.Errorf("interface is %q, and must be public, internal or admin", access.Interface)
	}
	if err != nil {
		return nil, cloud.Fail(cloud.Denied, "the OpenStack credentials cannot be used", "In %s, %v.", source, err)
	}
	return access, nil
}

func newCredentials(s Settings, source string) (Credentials, error) {
	if cloud.IsProjectID(s["project_id"]) {
		s["project_id"] = cloud.CanonicalID(s["project_id"])
	}
	credentials := Credentials{
		Source: source, URL: identityURL(s["auth_url"]), Method: method(s),
		User: s.named("user_id", "username"), UserDomain: s.domain("user"),
		Project: s.named("project_id", "project_name"), ProjectDomain: s.domain("project"),
		ApplicationCredential: s.named("application_credential_id", "application_credential_name"),
		OIDC: OIDC{
			ClientID: s["client_id"], DiscoveryURL: s["discovery_endpoint"], TokenURL: s["access_token_endpoint"],
			Scope: cmp.Or(s["openid_scope"], "openid profile"), TokenField: cmp.Or(s["access_token_type"], "access_token"),
			IdentityProvider: s["identity_provider"], Protocol: s["protocol"],
		},
	}
	// The last need of each method is its secret; "a|b" is either.
	needs, known := map[Method][]string{
		Password:              {"username|user_id", "password"},
		Token:                 {"token"},
		ApplicationCredential: {"application_credential_id|application_credential_name", "application_credential_secret"},
		OIDCClientCredentials: {"identity_provider", "protocol", "discovery_endpoint|access_token_endpoint", "client_id", "client_secret"},
		OIDCAccessToken:       {"identity_provider", "protocol", "access_token"},
	}[credentials.Method]
	if !known {
		return credentials, fmt.Errorf("auth_type %q is not supported. Sign in with the openstack command and pass its token: "+
			"export OS_AUTH_TYPE=token OS_TOKEN=$(openstack token issue -f value -c id)", s["auth_type"])
	}
	credentials.Secret = s[needs[len(needs)-1]]
	if credentials.Method == ApplicationCredential && credentials.ApplicationCredential.ID == "" {
		needs = append(needs, "username|user_id")
	}
	for _, need := range append([]string{"auth_url"}, needs...) {
		if keys := strings.Split(need, "|"); !s.hasAny(keys) {
			return credentials, fmt.Errorf("%s is missing (OS_%s in the environment)", strings.Join(keys, " or "), strings.ToUpper(keys[0]))
		}
	}
	if parsed, err := url.Parse(credentials.URL); err != nil || parsed.Host == "" || parsed.User != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return credentials, errors.New("auth_url must look like https://keystone.example.com:5000/v3")
	}
	return credentials, nil
}

func method(s Settings) Method {
	switch named := strings.TrimPrefix(strings.ToLower(s["auth_type"]), "v3"); {
	case named != "":
		return Method(named)
	case s.hasAny([]string{"application_credential_id", "application_credential_name", "application_credential_secret"}):
		return ApplicationCredential
	case s["token"] != "":
		return Token
	default:
		return Password
	}
}
