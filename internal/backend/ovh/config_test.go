package ovh

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestLoad(t *testing.T) {
	const conf = "\ufeff[default]\r\nendpoint = ovh-ca ; ours\r\n[ovh-ca]\r\napplication_key=AK\r\napplication_secret = 0012#3\r\nconsumer_key=\"CK\"\r\n"
	type env = map[string]string
	for _, c := range []struct {
		block Config
		env   env
		file  string
		want  string
	}{
		{Config{}, nil, conf, "https://api.ca.ovhcloud.com/1.0 AK:0012#3:CK"},
		{Config{}, env{"OVH_CONSUMER_KEY": "other\r"}, conf, "AK:0012#3:other"},
		{Config{}, env{"OVH_APPLICATION_KEY": "AK2"}, conf, "In the OVH_* environment variables, application_secret is missing"},
		{Config{ClientID: "id", ClientSecret: "s", Endpoint: "OVH-US"}, env{"OVH_ACCESS_TOKEN": "stray"}, conf, "api.us.ovhcloud.com/1.0 :: id:s: https://auth.us.ovhcloud.com/oauth2/token"},
		{Config{Endpoint: "https://eu.api.ovh.com/v1/"}, env{"OVH_ACCESS_TOKEN": "t"}, "", "https://eu.api.ovh.com/1.0 :: ::t https://auth.eu."},
		{Config{Endpoint: "ovh-eu"}, env{"OVH_ENDPOINT": "ovh-ca", "OVH_ACCESS_TOKEN": "t"}, conf, "none"},
		{Config{}, env{"OVH_ACCESS_TOKEN": "t", "OVH_CLIENT_ID": "id"}, "", "different ways of signing in"},
		{Config{Endpoint: "ovh-mars", AccessToken: "t"}, nil, "", "must be ovh-eu, ovh-ca, ovh-us or a URL"},
		{Config{Project: "My project", AccessToken: "t"}, nil, "", "32 hex digits"},
		{Config{}, nil, "[ovh-eu]\nhunter2", "neither a [section] nor a `key=value` line"},
	} {
		path := filepath.Join(t.TempDir(), "ovh.conf")
		Must(t, os.WriteFile(path, []byte(c.file), 0o600))
		got := "none"
		if l, err := Load(c.block, func(name string) string { return c.env[name] }, []string{path, path + ".missing"}); err != nil {
			got = err.Error()
		} else if l != nil {
			got = fmt.Sprintf("%s %s:%s:%s %s:%s:%s %s", l.Endpoint, l.ApplicationKey, l.ApplicationSecret, l.ConsumerKey, l.ClientID, l.ClientSecret, l.AccessToken, l.TokenURL)
		}
		Contains(t, got, c.want)
		Lacks(t, got, "hunter2")
	}
}
