package ovh

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	goovh "github.com/ovh/go-ovh/ovh"
	"gopkg.in/ini.v1"

	"terraform-provider-holdfast/internal/cloud"
)

// Config is how to reach one OVHcloud project.
type Config struct {
	// Source says where the credentials came from, for messages.
	Source string
	// Endpoint is a name such as ovh-eu, or after Load the API's URL.
	Endpoint string
	Project  string
	TokenURL string

	ApplicationKey, ApplicationSecret, ConsumerKey string
	ClientID, ClientSecret                         string
	AccessToken                                    string
}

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

// Settings reads a source whose keys have ovh.conf's names.
func Settings(source string, value func(name string) string) Config {
	c := Config{Source: source}
	for _, s := range slices.Concat(methods...) {
		*s.at(&c) = strings.TrimSpace(value(s.name))
	}
	c.Endpoint, c.Project, c.TokenURL = strings.TrimSpace(value("endpoint")), value("project_id"), strings.TrimSpace(value("token_url"))
	return c
}

// Files are the places of ovh.conf, the strongest first.
func Files() []string {
	files := []string{"ovh.conf"}
	if home, err := os.UserHomeDir(); err == nil {
		files = append(files, filepath.Join(home, ".ovh.conf"))
	}
	return append(files, "/etc/ovh.conf")
}

// Load merges the block, the environment and the files. The strongest source that has any credentials
// chooses the way to sign in, so a stray token elsewhere does no harm. Without any, the result is nil.
func Load(block Config, getenv func(string) string, files []string) (*Config, error) {
	environment := Settings("the OVH_* environment variables", func(name string) string { return getenv("OVH_" + strings.ToUpper(name)) })
	environment.Project = getenv("OVH_CLOUD_PROJECT_SERVICE")
	endpoint := cmp.Or(block.Endpoint, environment.Endpoint)
	sources := []Config{block}
	if block.Endpoint == "" || environment.Endpoint == "" || endpointURL(block.Endpoint) == endpointURL(environment.Endpoint) {
		sources = append(sources, environment) // otherwise its keys are for another endpoint
	}
	fromFiles, endpoint, err := readFiles(files, endpoint)
	if err != nil {
		return nil, err
	}
	sources = append(sources, fromFiles...)
	for i, source := range sources {
		used := cloud.Where(methods, func(method []setting) bool {
			return slices.ContainsFunc(method, func(s setting) bool { return *s.at(&source) != "" })
		})
		if len(used) > 1 {
			return nil, unusable(source, "%s and %s belong to different ways of signing in; keep one", used[0][0].name, used[1][0].name)
		}
		if len(used) == 1 {
			config := &Config{
				Source: source.Source, Endpoint: endpointURL(endpoint), TokenURL: cmp.Or(block.TokenURL, environment.TokenURL),
				Project: cloud.CanonicalID(cmp.Or(block.Project, environment.Project)),
			}
			return config, config.complete(used[0], sources[i:])
		}
	}
	return nil, nil //nolint:nilnil // no credentials is not an error yet: OpenStack's may be meant
}

func (c *Config) complete(method []setting, sources []Config) error {
	first := method[0].at
	for _, s := range method {
		for _, source := range sources {
			if key := *first(&source); *s.at(c) == "" && (key == "" || *first(c) == "" || key == *first(c)) { // never another key's secret
				*s.at(c) = *s.at(&source)
			}
		}
		if *s.at(c) == "" {
			return unusable(*c, "%s is missing (OVH_%s in the environment)", s.name, strings.ToUpper(s.name))
		}
	}
	parsed, err := url.Parse(c.Endpoint)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return unusable(*c, "the endpoint must be ovh-eu, ovh-ca, ovh-us or a URL such as %s", goovh.OvhEU)
	}
	if c.Project != "" && !cloud.IsProjectID(c.Project) {
		return unusable(*c, "project %q is not a Public Cloud project's ID, which has 32 hex digits", c.Project)
	}
	c.TokenURL = cmp.Or(c.TokenURL, tokenURLs[parsed.Host], parsed.Scheme+"://"+parsed.Host+"/auth/oauth2/token")
	return nil
}

var tokenURLs = map[string]string{
	"api.eu.ovhcloud.com": "https://auth.eu.ovhcloud.com/oauth2/token", "eu.api.ovh.com": "https://auth.eu.ovhcloud.com/oauth2/token",
	"api.ca.ovhcloud.com": "https://auth.ca.ovhcloud.com/oauth2/token", "ca.api.ovh.com": "https://auth.ca.ovhcloud.com/oauth2/token",
	"api.us.ovhcloud.com": "https://auth.us.ovhcloud.com/oauth2/token",
}

// endpointURL ends in /1.0, which go-ovh needs to find /v2 beside it.
func endpointURL(endpoint string) string {
	if named, ok := goovh.Endpoints[strings.ToLower(endpoint)]; ok {
		return named
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(endpoint, "/"), "/1.0"), "/v1") + "/1.0"
}

// readFiles gives each file's section for the endpoint, and the endpoint, which the files may choose.
func readFiles(paths []string, endpoint string) ([]Config, string, error) {
	files := make([]*ini.File, len(paths))
	for i, path := range paths {
		var err error
		// Its error is not passed on: it quotes the line, which may hold a secret.
		if files[i], err = ini.LoadSources(ini.LoadOptions{Loose: true, Insensitive: true, SpaceBeforeInlineComment: true}, path); err != nil {
			return nil, "", unusable(Config{Source: path}, "something is neither a [section] nor a `key=value` line, or the file cannot be read as UTF-8")
		}
		endpoint = cmp.Or(endpoint, files[i].Section("default").Key("endpoint").String())
	}
	endpoint = cmp.Or(endpoint, "ovh-eu")
	configs := make([]Config, len(paths))
	for i, file := range files {
		configs[i] = Settings(fmt.Sprintf("section [%s] of %s", endpoint, paths[i]), func(name string) string { return file.Section(endpoint).Key(name).String() })
	}
	return configs, endpoint, nil
}

func unusable(c Config, format string, args ...any) error {
	return cloud.Fail(cloud.Denied, "the OVHcloud credentials cannot be used", "In %s, %s.", c.Source, fmt.Sprintf(format, args...))
}
