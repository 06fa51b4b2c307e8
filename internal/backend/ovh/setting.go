package ovh

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

type setting struct {
	name string
	at   func(*Config) *string
}

// methods are the ways to sign in, each with the settings that it needs.
var methods = [][]setting{
	{
		{"application_key", func(c *Config) *string { return &c.ApplicationKey }},
		{"application_secret", func(c *Config) *string { return &c.ApplicationSecret }},
		{"consumer_key", func(c *Config) *string { return &c.ConsumerKey }},
	},
	{
		{"client_id", func(c *Config) *string { return &c.ClientID }},
		{"client_secret", func(c *Config) *string { return &c.ClientSecret }},
	},
	{{"access_token", func(c *Config) *string { return &c.AccessToken }}},
}

var (
	endpointSetting = setting{"endpoint", func(c *Config) *string { return &c.Endpoint }}
	projectSetting  = setting{"project_id", func(c *Config) *string { return &c.Project }}
	tokenURLSetting = setting{"token_url", func(c *Config) *string { return &c.TokenURL }}
)

// Settings reads a source whose keys have ovh.conf's names.
func Settings(source string, value func(name string) string) Config {
	c := Config{Source: source}
	for _, s := range append(slices.Concat(methods...), endpointSetting, projectSetting, tokenURLSetting) {
		*s.at(&c) = strings.TrimSpace(value(s.name))
	}
	return c
}

// quoted is a value as `docker run --env-file` or a word processor leaves it.
var quoted = regexp.MustCompile(`^["'“‘].*["'”’]$`)

// first is the value in the strongest source that has one.
func (s setting) first(sources []Config) (string, error) {
	for _, source := range sources {
		if value := *s.at(&source); quoted.MatchString(value) {
			return "", unusable(source, "%s has quotes around it that are part of the value; take them out", s.name)
		} else if value != "" {
			return value, nil
		}
	}
	return "", nil
}

// methodsIn are the ways to sign in that a source has any setting of.
func methodsIn(c Config) [][]setting {
	return cloud.Where(methods, func(method []setting) bool {
		return slices.ContainsFunc(method, func(s setting) bool { return *s.at(&c) != "" })
	})
}
