package config

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// endpoint is one service in one region. The region is in capitals, or empty where no source names it.
type endpoint struct {
	region  string
	service cloud.Service
}

func endpointOf(region string, service cloud.Service) endpoint {
	return endpoint{strings.ToUpper(strings.TrimSpace(region)), service}
}

// Override replaces the catalog's URL for one service in one region. No other region ever uses it.
func (c *Config) Override(region string, service cloud.Service, url string) {
	if c.overrides == nil {
		c.overrides = map[endpoint]string{}
	}
	c.overrides[endpointOf(region, service)] = url
}

// OverrideFor is the URL that replaces the catalog's, or "". The region "" has the overrides whose region is unknown.
func (c *Config) OverrideFor(region string, service cloud.Service) string {
	return c.overrides[endpointOf(region, service)]
}

// NamedRegions are those that have settings or an override of their own, in capitals.
func (c *Config) NamedRegions() []string {
	names := slices.Collect(maps.Keys(c.Regions))
	for overridden := range c.overrides {
		if overridden.region != "" {
			names = append(names, overridden.region)
		}
	}
	return names
}

// override takes a source's overrides as those of the region that the source is about.
func (c *Config) override(source Settings, region string) {
	for key, url := range source.normalized() {
		if service, isOverride := strings.CutSuffix(key, "_endpoint_override"); isOverride {
			c.Override(region, cloud.Service(strings.ReplaceAll(service, "_", "-")), url)
		}
	}
}
