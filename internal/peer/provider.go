package peer

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/engine/field"
)

// Providers are in the order of preference, for a module that configures both.
var Providers = []string{OpenStack, OVH}

// NetworkOverride is the row of Neutron's URL. The peer uses it in every region, and Holdfast has one for each.
var NetworkOverride = Attribute{Name: "endpoint_overrides.network", Ours: "endpoint_overrides"}

const ownRequests = "Holdfast has its own way to send, space and retry requests"

var settings = map[string][]Attribute{
	OpenStack: slices.Concat(
		[]Attribute{
			{Name: "domain_name", Ours: "user_domain_name"}, {Name: "domain_name", Ours: "project_domain_name"},
			{Name: "domain_id", Ours: "user_domain_id"}, {Name: "domain_id", Ours: "project_domain_id"},
			{Name: "user_name", Ours: "username"}, {Name: "tenant_id", Ours: "project_id"}, {Name: "tenant_name", Ours: "project_name"},
			{Name: "cacert_file", Ours: "cacert"}, {Name: "endpoint_type", Ours: "interface"},
			{Name: "default_domain", Needless: "that is Keystone's default", Implied: []string{"default"}},
			{Name: "system_scope", Needless: "that is the default", Implied: []string{"false"}},
			{Name: "swauth", Needless: "that is the default", Implied: []string{"false"}},
			{Name: "use_octavia", Needless: "it concerns load balancers"},
			{Name: "enable_logging", Needless: "TF_LOG=debug logs Holdfast's requests"},
		},
		same("cloud", "auth_url", "user_id", "password", "token", "application_credential_id", "application_credential_name", "application_credential_secret",
			"user_domain_name", "user_domain_id", "project_domain_name", "project_domain_id", "insecure", "cert", "key"),
		needless(ownRequests, "max_retries", "delayed_auth", "allow_reauth", "disable_no_cache_header"),
	),
	OVH: slices.Concat(
		same("endpoint", "application_key", "application_secret", "consumer_key", "client_id", "client_secret", "access_token"),
		needless(ownRequests, "api_rate_limit", "user_agent_extra", "ignore_init_error"),
	),
}

// Secrets are the settings that must not be copied unnoticed.
var Secrets = []string{"password", "token", "application_credential_secret", "key", "application_secret", "consumer_key", "client_secret", "access_token"}

// Settings are the arguments of a peer's provider block, but for `region` and [NetworkOverride]. Ours are members
// of the object that has the provider's name. Of two rows for one of ours, the later wins.
func Settings(provider string) []Attribute { return settings[provider] }

// ProviderBlock is the block for Holdfast that signs in as the peer's block does.
func ProviderBlock(provider string, block field.Values) field.Values {
	credentials := field.Values{}
	for _, row := range settings[provider] {
		if row.Needless == "" && !field.Blank(block[row.Name]) {
			credentials[row.Target()] = block[row.Name]
		}
	}
	overrides, service, _ := strings.Cut(NetworkOverride.Name, ".")
	if url, region := field.Split(block[overrides]).Text(service), block.Text("region"); url != "" && region != "" {
		credentials[NetworkOverride.Ours] = field.Map(field.Word).Encode(map[string]string{region: url})
	}
	ours := field.Values{"region": block["region"]}
	if len(credentials) > 0 {
		object := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
		for name, value := range credentials {
			object.AttributeTypes[name] = value.Type()
		}
		ours[provider] = credentials.Join(object)
	}
	return ours
}

func needless(reason string, names ...string) []Attribute {
	rows := same(names...)
	for i := range rows {
		rows[i].Needless = reason
	}
	return rows
}
