package provider

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/inventory"
	"terraform-provider-holdfast/internal/kind"
	"terraform-provider-holdfast/internal/neutron"
	"terraform-provider-holdfast/internal/osconfig"
	"terraform-provider-holdfast/internal/ovh"
	"terraform-provider-holdfast/internal/pace"
	"terraform-provider-holdfast/internal/transport"
)

// Connect turns a provider block into a session, without any request. The holdfast command uses it too.
func (p *Provider) Connect(block field.Values) (*kind.Env, error) {
	onOutage, outageErr := p.choice(block, "on_outage", "hold", "fail")
	api, apiErr := p.choice(block, "api", "openstack", "ovh")
	patience, paceErr := p.pace(block)
	marks, marksErr := readMarks(block)
	if err := cmp.Or(outageErr, apiErr, paceErr, marksErr); err != nil {
		return nil, err
	}
	env := &kind.Env{Strict: onOutage == "fail", Marks: marks}
	// An unknown value must not fall back to the environment, which may name another project.
	if env.Pending = slices.ContainsFunc([]string{"region", "api", "openstack", "ovh"}, func(name string) bool { return !field.Known(block[name]) }); env.Pending {
		env.Session = inventory.NewSession(unconfigured{}, patience, block.Text("region"))
		return env, nil
	}
	options := transport.Options{Pace: patience, UserAgent: "terraform-provider-holdfast/" + p.Version, Network: p.Network}
	if limit := block["max_requests_per_second"]; field.Has(limit) {
		options.RequestsPerSecond = cloud.Some(field.AsNumber(limit))
	}
	backend, region, err := p.backend(block, api, options)
	if err != nil {
		return nil, err
	}
	env.Session = inventory.NewSession(backend, patience, region)
	return env, nil
}

// backend prefers an API that the block has credentials for to one that only the environment has.
func (p *Provider) backend(block field.Values, api string, options transport.Options) (cloud.Backend, string, error) {
	settings, endpoints := openStackSettings(field.Split(block["openstack"]))
	settings["region_name"] = block.Text("region")
	if api == "" && (field.Has(block["openstack"]) || !field.Has(block["ovh"])) && osconfig.Present(settings, p.Environ) {
		api = "openstack"
	}
	if api == "openstack" {
		config, err := osconfig.Load(settings, endpoints, p.Environ)
		if err != nil {
			return nil, "", err
		}
		return neutron.New(config, options), config.Region, nil
	}
	config, err := ovh.Load(ovh.Settings("the provider block", field.Split(block["ovh"]).Text), p.getenv, p.OVHFiles)
	if err == nil && config == nil {
		err = cloud.Fail(cloud.Denied, "no credentials were found",
			"For OpenStack, source an openrc file, or set OS_CLOUD or `openstack = { cloud = ... }`. For OVHcloud's API, "+
				"set OVH_APPLICATION_KEY, OVH_APPLICATION_SECRET and OVH_CONSUMER_KEY, or put them in ovh.conf under the endpoint's [section].")
	}
	if err != nil {
		return nil, "", err
	}
	return ovh.New(config, options), strings.ToUpper(cmp.Or(block.Text("region"), p.getenv("OS_REGION_NAME"))), nil
}

func openStackSettings(block field.Values) (osconfig.Settings, map[string]string) {
	settings, endpoints := osconfig.Settings{}, map[string]string{}
	for name, value := range block {
		switch {
		case value.IsNull():
		case value.Type().Is(tftypes.Bool):
			settings[name] = strconv.FormatBool(field.AsFlag(value))
		case value.Type().Is(tftypes.String):
			settings[name] = field.AsText(value)
		default:
			for region, url := range field.Split(value) {
				endpoints[region] = field.AsText(url)
			}
		}
	}
	return settings, endpoints
}

func (p *Provider) getenv(name string) string {
	for _, variable := range slices.Backward(p.Environ) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// setting is the block's value, or else that of the HOLDFAST_ variable.
func (p *Provider) setting(block field.Values, name string) string {
	if !block[name].IsNull() {
		return block.Text(name)
	}
	return p.getenv(variableFor(name))
}

func variableFor(name string) string { return "HOLDFAST_" + strings.ToUpper(name) }

func (p *Provider) choice(block field.Values, name string, words ...string) (string, error) {
	syntax := field.OneOf(words...)
	word, ok := syntax.Parse(p.setting(block, name))
	if !ok && word != "" {
		return "", kind.Invalid(name, "%q is not %s. It comes from the provider block or %s.", word, syntax.Accepts, variableFor(name))
	}
	return word, nil
}

func (p *Provider) pace(block field.Values) (pace.Pace, error) {
	const name = "outage_timeout"
	text := p.setting(block, name)
	if text == "" {
		return pace.Default, nil
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < time.Second || duration > time.Hour {
		return 0, kind.Invalid(name, "%q is not a duration from 1s to 1h, such as 15s. It comes from the provider block or %s.", text, variableFor(name))
	}
	return pace.Pace(duration), nil
}

func readMarks(block field.Values) (kind.Marks, error) {
	prefix, tags := block["name_prefix"], block["default_tags"]
	if err := kind.TagSet.Type.Check(tags); err != nil {
		return kind.Marks{}, kind.Invalid("default_tags", "%s", kind.Sentence(err.Error()))
	}
	return kind.Marks{Prefix: field.AsText(prefix), Tags: block.Texts("default_tags"), Unknown: !field.Known(prefix) || !field.Known(tags)}, nil
}

// unconfigured stands in for the back end while the block is not known. Everything is unverified to it.
type unconfigured struct{}

var errUnconfigured = cloud.Fail(cloud.NoAnswer, "the provider block is not known yet",
	"Its credentials or region depend on a value that only apply can tell.").WithFate(cloud.NotSent)

func (unconfigured) Traits() cloud.Traits                          { return cloud.Traits{Name: "An unconfigured provider"} }
func (unconfigured) Stores() []cloud.AnyStore                      { return nil }
func (unconfigured) Project(context.Context) (string, error)       { return "", errUnconfigured }
func (unconfigured) Regions(context.Context) ([]string, error)     { return nil, errUnconfigured }
func (unconfigured) See(context.Context, string, cloud.Ref) error  { return errUnconfigured }
func (unconfigured) Running(context.Context, string) (bool, error) { return false, errUnconfigured }
func (unconfigured) Landmarks(context.Context, string) ([]cloud.Ref, error) {
	return nil, errUnconfigured
}
