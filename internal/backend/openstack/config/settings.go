// Package config finds OpenStack credentials where the openstack command does: in openrc variables
// and in clouds.yaml. The provider block wins over both, and two clouds' credentials are never mixed.
package config

import (
	"maps"
	"strings"
)

// Settings are one source's values under clouds.yaml's key names, with `auth` flattened.
type Settings map[string]string

var oldNames = map[string]string{
	"tenant_id": "project_id", "tenant_name": "project_name", "auth_token": "token", "endpoint_type": "interface",
	"neutron_endpoint_override": "network_endpoint_override", "network_endpoint": "network_endpoint_override",
}

var secrets = []string{"password", "token", "application_credential_secret", "client_secret", "access_token"}

// normalized has today's key names and no empty values. A line end left by a CRLF file is dropped.
func (s Settings) normalized() Settings {
	clean := Settings{}
	for key, value := range s {
		key = strings.ToLower(strings.ReplaceAll(key, "-", "_"))
		if value = strings.TrimRight(value, "\r\n"); key != "password" {
			value = strings.TrimSpace(value)
		}
		if value != "" {
			clean[key] = value
		}
	}
	for old, current := range oldNames {
		if clean[current] == "" && clean[old] != "" {
			clean[current] = clean[old]
		}
		delete(clean, old)
	}
	return clean
}

func fromEnvironment(environ []string) Settings {
	settings := Settings{}
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OS_") {
			settings[strings.TrimPrefix(name, "OS_")] = value
		}
	}
	return settings.normalized()
}

// Each of these is one fact with several spellings, of which the winning source gives all.
var (
	principal = []string{"username", "user_id", "application_credential_id", "application_credential_name", "token", "client_id"}
	project   = []string{"project_id", "project_name"}
	facts     = [][]string{
		project, {"user_domain_id", "user_domain_name"}, {"project_domain_id", "project_domain_name"},
		{"domain_id", "domain_name"}, {"verify", "insecure"}, {"cert", "key"},
	}
)

func (s Settings) hasAny(keys []string) bool {
	for _, key := range keys {
		if s[key] != "" {
			return true
		}
	}
	return false
}

// otherCloud reports whether the two sources sign in at different places.
func (s Settings) otherCloud(lower Settings) bool {
	return s["auth_url"] != "" && lower["auth_url"] != "" && identityURL(s["auth_url"]) != identityURL(lower["auth_url"])
}

// otherUser reports whether both sources say who signs in, and not the same one.
func (s Settings) otherUser(lower Settings) bool {
	for _, key := range principal {
		if s[key] != "" && s[key] == lower[key] {
			return false
		}
	}
	return s.hasAny(principal) && lower.hasAny(principal)
}

// over fills the gaps in s from a source of lower rank, as far as that is about the same credentials.
func (s Settings) over(lower Settings) Settings {
	if s.otherCloud(lower) {
		return maps.Clone(s)
	}
	merged := Settings{}
	maps.Copy(merged, lower)
	drop := func(keys ...string) {
		for _, key := range keys {
			delete(merged, key)
		}
	}
	if s.otherUser(lower) {
		drop(principal...)
		drop(secrets...)
		drop(project...)
		drop("auth_type", "user_domain_id", "user_domain_name", "project_domain_id", "project_domain_name")
	}
	for _, fact := range facts {
		if s.hasAny(fact) {
			drop(fact...)
		}
	}
	maps.Copy(merged, s)
	return merged
}

// identityURL is the URL of Keystone's v3 API, for an auth URL with or without a version.
func identityURL(authURL string) string {
	base := strings.TrimSuffix(strings.TrimRight(authURL, "/"), "/auth/tokens")
	for _, version := range []string{"/v3", "/v2.0"} {
		base = strings.TrimSuffix(base, version)
	}
	return base + "/v3/"
}
