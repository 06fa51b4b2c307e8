package ovh

import "terraform-provider-holdfast/internal/cloud"

// SignIn implements [cloud.SignedIn].
func (b *Backend) SignIn() cloud.SignIn {
	method := "application key"
	switch {
	case b.config.ClientID != "":
		method = "OAuth2 client"
	case b.config.AccessToken != "":
		method = "access token"
	}
	return cloud.SignIn{Source: b.config.Source, Method: method, URL: b.config.Endpoint}
}
