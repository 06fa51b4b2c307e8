package config

import (
	"fmt"
	"regexp"
	"slices"
)

// quoted is a value whose quotes were meant for a shell, but got past none: Docker's --env-file, a CI
// variable and Windows' `set` all keep them, and YAML keeps typographic ones.
var quoted = regexp.MustCompile(`(?s)^(".*"|'.*'|“.*”|‘.*’)$`)

// neverQuoted are the keys whose values cannot really have quotes around them, as a secret can.
var neverQuoted = slices.Concat(
	[]string{"cloud", "client_config_file", "client_secure_file", "auth_url", "auth_type", "region_name", "interface", "cacert"},
	[]string{"identity_provider", "protocol", "discovery_endpoint", "access_token_endpoint"},
	principal, slices.Concat(facts...),
)

func (s Settings) firstQuoted(keys []string) string {
	for _, key := range keys {
		if quoted.MatchString(s[key]) {
			return key
		}
	}
	return ""
}

func (s Settings) checkQuotes() error {
	if key := s.firstQuoted(neverQuoted); key != "" {
		return fmt.Errorf("%s has quotes around it that are part of its value; remove them", key)
	}
	return nil
}

// quotesNote is for the message of a rejected sign-in.
func (s Settings) quotesNote() string {
	if key := s.firstQuoted(secrets); key != "" {
		return fmt.Sprintf(" (where %s has quotes around it that are part of its value)", key)
	}
	return ""
}
