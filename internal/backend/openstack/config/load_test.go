package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "terraform-provider-holdfast/internal/testing/testbed"
)

const clouds = `
clouds:
  a:
    region_name: A1
    auth: {auth_url: "https://a.invalid", username: alice, password: 000123, project_id: 01234567890123456789012345678901}
  asks:
    auth: {auth_url: "https://a.invalid/v3", username: alice, project_name: web}
  bare:
  lost: {profile: unknown}
`

const openrc = "OS_AUTH_URL=https://b.invalid/v3 OS_USERNAME=bob OS_PASSWORD=bobs OS_PROJECT_NAME=b OS_REGION_NAME=B1 "

func load(t *testing.T, file string, block Settings, environ string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "clouds.yaml")
	Must(t, os.WriteFile(path, []byte(file), 0o600))
	config, err := Load(block, nil, append(strings.Split(environ, " "), "OS_CLIENT_CONFIG_FILE="+path))
	if err != nil {
		return err.Error()
	}
	c := config.Default.Credentials
	return fmt.Sprintf("%s %s:%s %s %s.", c.URL, c.User.Name, c.Secret, c.Project.ID+c.Project.Name, config.Region)
}

func TestSourcesAreRankedAndNeverMixed(t *testing.T) {
	const alice = "https://a.invalid/v3/ alice:000123 01234567890123456789012345678901 "
	for _, c := range []struct {
		block         Settings
		environ, want string
	}{
		{Settings{"cloud": "a"}, openrc + "OS_CLOUD=b", alice + "A1."},
		{Settings{"cloud": "a"}, openrc, alice + "A1."},
		{Settings{"cloud": "a"}, "OS_REGION_NAME=A2 OS_PROJECT_NAME=other", alice + "A2."},
		{Settings{"cloud": "a", "project_name": "mine", "region_name": "A3"}, "OS_REGION_NAME=A2", "alice:000123 mine A3."},
		{nil, "OS_CLOUD=asks OS_PASSWORD=typed", "alice:typed web"},
		{nil, "OS_CLOUD=asks " + openrc, `In cloud "asks" in`},
		{Settings{"auth_url": "https://c.invalid", "username": "bob"}, openrc, "In the provider block, password is missing (OS_PASSWORD"},
		{Settings{"username": "carol"}, openrc, "password is missing"},
		{Settings{"project_name": "mine"}, openrc + "OS_PROJECT_ID=theirs", "bob:bobs mine B1."},
		{nil, strings.ReplaceAll(openrc, " ", "\r "), "https://b.invalid/v3/ bob:bobs b B1."},
		{nil, openrc + "OS_AUTH_TYPE=v3samlpassword", "is not supported. Sign in with the openstack command and pass its token"},
		{nil, openrc + "OS_AUTH_URL=b.invalid", "auth_url must look like"},
		{nil, openrc + "OS_CACERT=/no/such/file", "cacert is neither PEM text nor a readable file"},
		{nil, openrc + `OS_AUTH_URL="https://b.invalid/v3"`, "In the OS_* environment variables, auth_url has quotes around it"},
		{nil, openrc + `OS_REGION_NAME='B1'`, "region_name has quotes around it"},
		{nil, openrc + `OS_TENANT_ID=“theirs”`, "project_id has quotes around it"},
		{nil, `OS_CLOUD="a"`, "cloud has quotes around it"},
		{nil, openrc + `OS_PASSWORD="bobs" OS_VERSION_ID="12"`, `bob:"bobs" b B1.`},
		{nil, "OS_CLOUD=bare", "auth_url is missing"},
		{nil, "OS_CLOUD=lost", `its profile "unknown" is in no clouds-public.yaml`},
		{nil, "OS_CLOUD=A", "it has: a, asks, bare, lost"},
	} {
		Contains(t, load(t, clouds, c.block, c.environ), c.want)
	}
}

func TestABrokenFileIsExplainedWithoutItsSecrets(t *testing.T) {
	for file, want := range map[string]string{
		"clouds:\n  a:\n    auth: hunter2":                        "line 3",
		"clouds: hunter2":                                         "one entry per cloud",
		"clouds:\n  a:\n    auth:\n      password: *hunter2":      "put it in quotes",
		"clouds:\n  a:\n    auth:\n      password: hunter2\xe9\n": "line 4 is not in UTF-8",
		"# Soci\xe9t\xe9\r\nclouds:\r\n  a: hunter2":              "line 1 is not in UTF-8",
		"# 20\xb0\nclouds: hunter2":                               "line 1 is not in UTF-8",
		"clouds:\n\ta: hunter2":                                   "line 2",
	} {
		message := load(t, file, nil, "OS_CLOUD=a")
		Contains(t, message, "clouds.yaml is not valid", want)
		Lacks(t, message, "hunter2")
	}
}

func TestARejectedSecretWithQuotesIsPointedOut(t *testing.T) {
	config, err := Load(nil, nil, strings.Fields(openrc+`OS_PASSWORD="hunter2"`))
	Must(t, err)
	Contains(t, config.Default.Credentials.Source, "password has quotes around it")
	Lacks(t, config.Default.Credentials.Source, "hunter2")
}
