package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func text(doc string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: doc}
}

func secret(doc string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: doc}
}

// Schema implements [provider.Provider].
func (*Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Networks on OpenStack and OVHcloud, with a state that survives a region's outage.",
		Attributes: map[string]schema.Attribute{
			"region": text("The region of new objects that name none. Changing it moves nothing. `OS_REGION_NAME`"),
			"api":    text("`openstack` or `ovh`. By default the one with credentials, and OpenStack's if both have some. `HOLDFAST_API`"),
			"on_outage": text("`hold`, the default, keeps unverified objects and warns. " +
				"`fail` makes those warnings errors, for drift jobs. `HOLDFAST_ON_OUTAGE`"),
			"on_drift": text("`warn` is the default. `fail` makes an error of rules that were added to a group by hand, " +
				"and of a left-out argument that no longer has its default, for drift jobs. `HOLDFAST_ON_DRIFT`"),
			"outage_timeout": text("How long a region may stay silent before it counts as down; by default `15s`. " +
				"The waits for other objects scale with it. `HOLDFAST_OUTAGE_TIMEOUT`"),
			"read_lag": text("How far the cloud's reads may lag behind its writes; by default `30s`. " +
				"For that long after a write, a denial of the object is no proof. `HOLDFAST_READ_LAG`"),
			"name_prefix": text("Goes in front of every managed object's name, and of a floating IP's description."),
			"default_tags": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, MarkdownDescription: "Go on every managed object that can carry tags.",
			},
			"max_requests_per_second": schema.Int64Attribute{
				Optional: true, Validators: []validator.Int64{int64validator.AtLeast(0)},
				MarkdownDescription: "Spaces the requests out; 0 is no limit. By default 20 for OVHcloud's Neutron, and no limit elsewhere.",
			},
			"openstack": schema.SingleNestedAttribute{
				Optional: true, Attributes: openStackSchema(),
				MarkdownDescription: "Credentials for Keystone. Each can also be `OS_` and its name in capitals, or a key in clouds.yaml.",
			},
			"ovh": schema.SingleNestedAttribute{
				Optional: true, Attributes: ovhSchema(),
				MarkdownDescription: "Credentials for OVHcloud's API. Each can also be `OVH_` and its name in capitals, or a key in ovh.conf.",
			},
		},
	}
}

func openStackSchema() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"cloud":       text("The name of a cloud in clouds.yaml."),
		"clouds_file": text("The path of clouds.yaml. `OS_CLIENT_CONFIG_FILE`"),
		"auth_url":    text("Keystone's URL, with or without `/v3`."),
		"auth_type": text("`password`, `token`, `v3applicationcredential`, `v3oidcclientcredentials` or `v3oidcaccesstoken`. " +
			"The first three are recognised without it."),
		"username":                      text("The user's name."),
		"user_id":                       text("The user's ID, instead of the name."),
		"password":                      secret("The user's password."),
		"user_domain_name":              text("The user's domain. By default Keystone's default domain."),
		"user_domain_id":                text("The ID of the user's domain."),
		"project_name":                  text("The project's name."),
		"project_id":                    text("The project's ID, instead of the name."),
		"project_domain_name":           text("The project's domain. By default Keystone's default domain."),
		"project_domain_id":             text("The ID of the project's domain."),
		"token":                         secret("A Keystone token."),
		"application_credential_id":     text("An application credential's ID."),
		"application_credential_name":   text("An application credential's name, together with its user."),
		"application_credential_secret": secret("The application credential's secret."),
		"identity_provider":             text("For OIDC, the identity provider's name in Keystone."),
		"protocol":                      text("For OIDC, the federation protocol's name in Keystone, such as `openid`."),
		"client_id":                     text("For OIDC, the client's ID."),
		"client_secret":                 secret("For OIDC, the client's secret."),
		"discovery_endpoint":            text("For OIDC, the URL of the discovery document."),
		"access_token_endpoint":         text("For OIDC, the token URL, instead of discovery."),
		"openid_scope":                  text("For OIDC, the scope. By default `openid profile`."),
		"access_token":                  secret("For OIDC, an access token that is already issued."),
		"cacert":                        text("A private CA's certificates: a path, or PEM text."),
		"cert":                          text("A client certificate: a path, or PEM text."),
		"key":                           secret("The client certificate's key: a path, or PEM text."),
		"interface":                     text("Which of the catalog's endpoints to use: `public`, the default, `internal` or `admin`."),
		"insecure":                      schema.BoolAttribute{Optional: true, MarkdownDescription: "Turns certificate checks off."},
		"endpoint_overrides": schema.MapAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "Neutron's URL by region, instead of the catalog's. `OS_NETWORK_ENDPOINT_OVERRIDE` sets that of `OS_REGION_NAME`.",
		},
	}
}

func ovhSchema() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"endpoint":           text("`ovh-eu`, the default, `ovh-ca`, `ovh-us`, or the API's URL."),
		"project_id":         text("The Public Cloud project's ID. By default the account's only one. `OVH_CLOUD_PROJECT_SERVICE`"),
		"application_key":    text("The application key."),
		"application_secret": secret("The application secret."),
		"consumer_key":       secret("The consumer key."),
		"client_id":          text("An OAuth2 client's ID, instead of keys."),
		"client_secret":      secret("The OAuth2 client's secret."),
		"token_url":          text("The OAuth2 token URL. By default the endpoint's."),
		"access_token":       secret("An access token, instead of keys. It is not renewed."),
	}
}
