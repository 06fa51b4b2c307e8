package signin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// setting is an argument of the OpenStack provider, with the variables that it defaults to, the strongest first.
type setting struct {
	argument  string
	variables []string
}

func usual(argument string) setting {
	return setting{argument, []string{"OS_" + strings.ToUpper(argument)}}
}

var (
	cloudName = usual("cloud")
	region    = setting{"region", []string{"OS_REGION_NAME"}}
	// credentials in the block are not used beside a `cloud`. Those in the environment fill the cloud's gaps.
	credentials = []setting{
		usual("auth_url"), {"user_name", []string{"OS_USERNAME"}}, usual("user_id"), usual("password"),
		{"token", []string{"OS_TOKEN", "OS_AUTH_TOKEN"}},
		{"tenant_id", []string{"OS_TENANT_ID", "OS_PROJECT_ID"}}, {"tenant_name", []string{"OS_TENANT_NAME", "OS_PROJECT_NAME"}},
		usual("application_credential_id"), usual("application_credential_name"), usual("application_credential_secret"),
		usual("user_domain_id"), usual("user_domain_name"), usual("project_domain_id"), usual("project_domain_name"),
		usual("domain_id"), usual("domain_name"), usual("default_domain"),
	}
	// connection outranks clouds.yaml. Its keys are Holdfast's arguments.
	connection = map[string]setting{
		"cacert": {"cacert_file", []string{"OS_CACERT"}}, "cert": usual("cert"), "key": usual("key"),
		"insecure": usual("insecure"), "interface": usual("endpoint_type"),
	}
	// overridable has Holdfast's variable for each key of endpoint_overrides whose service the guard asks.
	overridable = map[string]string{
		"network": "NETWORK", "compute": "COMPUTE", "volumev3": "BLOCK_STORAGE", "image": "IMAGE",
		"load-balancer": "LOAD_BALANCER", "dns": "DNS", "container-infra": "CONTAINER_INFRA",
	}
)

func (s setting) from(config cty.Value, environ []string) string {
	if text, err := convert.Convert(argument(config, s.argument), cty.String); err == nil && !text.IsNull() && text.AsString() != "" {
		return text.AsString()
	}
	for _, name := range s.variables {
		for _, variable := range slices.Backward(environ) {
			if value, ok := strings.CutPrefix(variable, name+"="); ok && value != "" {
				return value
			}
		}
	}
	return ""
}

// openStackVariables are what an openrc file would hold for this block. They never leave the process.
func openStackVariables(config cty.Value, environ []string, inRegion string) ([]string, error) {
	for _, name := range []string{"swauth", "system_scope"} {
		if on, _ := strconv.ParseBool(usual(name).from(config, environ)); on {
			return nil, fmt.Errorf("it signs in with %s, and the guard needs a Keystone token for a project", name)
		}
	}
	named := cloudName.from(config, environ)
	variables := []string{"OS_CLOUD=" + named, "OS_REGION_NAME=" + cmp.Or(inRegion, region.from(config, environ))}
	for key, url := range endpointOverrides(config) {
		if !strings.Contains(url, "://") {
			return nil, fmt.Errorf("endpoint_overrides gives another service type for %s, and the guard can follow only a URL", key)
		}
		variables = append(variables, "OS_"+overridable[key]+"_ENDPOINT_OVERRIDE="+url)
	}
	if named != "" {
		config = cty.EmptyObjectVal
	}
	for _, credential := range credentials {
		variables = append(variables, credential.variables[0]+"="+credential.from(config, environ))
	}
	return variables, nil
}

func openStackBlock(config cty.Value, environ []string) cty.Value {
	openstack := map[string]cty.Value{}
	for name, source := range connection {
		openstack[name] = cty.StringVal(source.from(config, environ))
	}
	return cty.ObjectVal(map[string]cty.Value{"api": cty.StringVal("openstack"), "openstack": cty.ObjectVal(openstack)})
}

func endpointOverrides(config cty.Value) map[string]string {
	overrides := map[string]string{}
	if given := argument(config, "endpoint_overrides"); !given.IsNull() {
		for key, url := range given.AsValueMap() {
			if overridable[key] != "" && !url.IsNull() && url.AsString() != "" && url.AsString() != key {
				overrides[key] = url.AsString()
			}
		}
	}
	return overrides
}
