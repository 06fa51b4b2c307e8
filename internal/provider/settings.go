package provider

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-holdfast/internal/backend/openstack/config"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

func openStackSettings(block field.Values) (config.Settings, map[string]string) {
	settings, endpoints := config.Settings{}, map[string]string{}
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

func (p *Provider) duration(block field.Values, name string, usual, least time.Duration) (time.Duration, error) {
	text := p.setting(block, name)
	if text == "" {
		return usual, nil
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < least || duration > time.Hour {
		return 0, kind.Invalid(name, "%q is not a duration from %s to 1h, such as %s. It comes from the provider block or %s.", text, least, usual, variableFor(name))
	}
	return duration, nil
}

func readDefaults(block field.Values) (kind.Defaults, error) {
	prefix, tags := block["name_prefix"], block["default_tags"]
	if err := kind.TagSet.Type.Check(tags); err != nil {
		return kind.Defaults{}, kind.Invalid("default_tags", "%s", kind.Sentence(err.Error()))
	}
	return kind.Defaults{Prefix: field.AsText(prefix), Tags: block.Texts("default_tags"), Unknown: !field.Known(prefix) || !field.Known(tags)}, nil
}

// rateLimit also takes the number as text, which is how the holdfast command gives every scalar.
func rateLimit(block field.Values) cloud.Opt[int64] {
	limit := block["max_requests_per_second"]
	if number, err := strconv.ParseInt(field.AsText(limit), 10, 64); err == nil {
		return cloud.Some(number)
	}
	return cloud.Opt[int64]{Value: field.AsNumber(limit), Set: field.Has(limit) && limit.Type().Is(tftypes.Number)}
}
