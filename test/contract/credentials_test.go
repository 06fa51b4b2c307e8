package contract

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/provider"
	"terraform-provider-holdfast/internal/testing/fakecloud"
	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// credentials are one way of signing in. $URL, $USER, $PASSWORD, $PROJECT and so on are filled in.
type credentials struct {
	env   string
	files map[string]string
	// region is the default region that results.
	region string
	// realOnly is set for what only the real Keystone does.
	realOnly bool
}

const entry = `
    auth:
      auth_url: $URL/v3
      username: $USER
      project_name: $USER
      user_domain_name: Default
      project_domain_id: default`

// On the real services the openstack command is the oracle.
func TestCredentialsGiveTheProjectAndRegionThatTheOpenStackCommandGets(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	values := map[string]string{"URL": c.URL, "USER": c.User, "PASSWORD": fakecloud.Password, "PROJECT": c.ProjectID, "TOKEN": c.Hand(GRA).Token()}
	if Real() {
		issued := c.ApplicationCredential()
		values["ID"], values["NAME"], values["SECRET"] = issued.ID(), issued.Text("name"), issued.Text("secret")
	}
	const password = "OS_USERNAME=$USER OS_PASSWORD=$PASSWORD OS_IDENTITY_API_VERSION=3 "
	for name, way := range map[string]credentials{
		"openrc":     {env: password + "OS_AUTH_URL=$URL/v3/ OS_PROJECT_NAME=$USER OS_USER_DOMAIN_NAME=Default OS_PROJECT_DOMAIN_NAME=Default OS_REGION_NAME=SBG7", region: SBG},
		"old openrc": {env: password + "OS_AUTH_URL=$URL OS_TENANT_ID=$PROJECT OS_TENANT_NAME=$USER OS_REGION_NAME=GRA11", region: GRA},
		"token":      {env: "OS_AUTH_URL=$URL/v3 OS_AUTH_TYPE=token OS_TOKEN=$TOKEN OS_PROJECT_ID=$PROJECT"},
		"application credential": {
			env: "OS_AUTH_URL=$URL/v3 OS_AUTH_TYPE=v3applicationcredential OS_APPLICATION_CREDENTIAL_ID=$ID OS_APPLICATION_CREDENTIAL_SECRET=$SECRET", realOnly: true,
		},
		"application credential by name": {
			env: "OS_AUTH_URL=$URL/v3 OS_AUTH_TYPE=v3applicationcredential OS_APPLICATION_CREDENTIAL_NAME=$NAME OS_APPLICATION_CREDENTIAL_SECRET=$SECRET " +
				"OS_USERNAME=$USER OS_USER_DOMAIN_NAME=Default", realOnly: true,
		},
		"secure.yaml": {env: "OS_CLOUD=a OS_REGION_NAME=SBG7", region: SBG, files: map[string]string{
			"clouds.yaml": "clouds:\n  a:\n    regions: [GRA11, SBG7]" + entry, "secure.yaml": "clouds: {a: {auth: {password: $PASSWORD}}}",
		}},
		"profile, anchors, BOM and CRLF": {env: "OS_CLOUD=a", region: SBG, files: map[string]string{
			"clouds.yaml":        "\ufeffshared: &shared\r\n  username: $USER\r\n  password: $PASSWORD\r\nclouds:\r\n  a:\r\n    profile: ours\r\n    auth:\r\n      <<: *shared\r\n      project_id: '$PROJECT'\r\n",
			"clouds-public.yaml": "public-clouds: {ours: {region_name: SBG7, auth: {auth_url: '$URL', user_domain_name: Default}}}",
		}},
		"values per region": {env: "OS_CLOUD=a", region: SBG, files: map[string]string{
			"clouds.yaml": "clouds:\n  a:\n    regions: [{name: SBG7, values: {auth: {auth_url: '$URL/v3'}}}]" + strings.Replace(entry, "auth_url: $URL/v3", "password: $PASSWORD", 1),
		}},
	} {
		if way.realOnly && !Real() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, fill := t.TempDir(), func(text string) string { return os.Expand(text, func(key string) string { return values[key] }) }
			environ := strings.Fields(fill(way.env))
			for file, content := range way.files {
				Must(t, os.WriteFile(filepath.Join(home, file), []byte(fill(content)), 0o600))
				environ = append(environ, "OS_CLIENT_CONFIG_FILE="+filepath.Join(home, "clouds.yaml"))
			}
			env, err := (&provider.Provider{Environ: environ}).Connect(nil)
			Must(t, err)
			project, err := env.Session.Backend.Project(t.Context(), GRA)
			Must(t, err)
			ours := []string{project, env.Session.DefaultRegion}
			Equal(t, "project and region", ours, []string{c.ProjectID, way.region})
			_, err = network(env.Session.Backend).Landmarks(t.Context(), cmp.Or(way.region, GRA))
			Must(t, err)
			if Real() {
				Equal(t, "the openstack command's project and region", oracle(t, home, environ), ours)
			}
		})
	}
}

func oracle(t *testing.T, home string, environ []string) (facts []string) {
	t.Helper()
	for _, question := range [][]string{{"token", "issue", "project_id"}, {"configuration", "show", "region_name"}} {
		command := exec.CommandContext(t.Context(), "openstack", question[0], question[1], "-f", "json")
		command.Dir, command.Env, command.Stderr = home, slices.Concat(environ, []string{"HOME=" + home}), t.Output()
		output, err := command.Output()
		Must(t, err)
		var answer Object
		Must(t, json.Unmarshal(output, &answer))
		facts = append(facts, answer.Text(question[2]))
	}
	return facts
}

// The identity provider and Keystone's federation route are stand-ins.
func TestOIDCClientCredentials(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	token := c.Hand(GRA).Token()
	c.Add(faultproxy.Rule{Pattern: "/idp/discovery", Fault: faultproxy.Answer(http.StatusOK, `{"token_endpoint": "`+c.URL+`/idp/token"}`)})
	c.Add(faultproxy.Rule{Pattern: "POST /idp/token", Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		answer := faultproxy.Answer(http.StatusUnauthorized, `{"error": "invalid_client"}`)
		if id, secret, _ := r.BasicAuth(); id+":"+secret == "robot:hush" && r.PostFormValue("grant_type") == "client_credentials" {
			answer = faultproxy.Answer(http.StatusOK, `{"access_token": "issued"}`)
		}
		answer(w, r, next)
	}})
	c.Add(faultproxy.Rule{Pattern: "POST /v3/OS-FEDERATION/identity_providers/corp/protocols/openid/auth", Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("Authorization") == "Bearer issued" {
			faultproxy.Answer(http.StatusCreated, "{}", "X-Subject-Token", token)(w, r, next)
		}
	}})
	oidc := strings.Fields("OS_PASSWORD= OS_AUTH_TYPE=v3oidcclientcredentials OS_IDENTITY_PROVIDER=corp OS_PROTOCOL=openid OS_CLIENT_ID=robot OS_DISCOVERY_ENDPOINT=" + c.URL + "/idp/discovery")
	project, err := connect(t, c, append(oidc, "OS_CLIENT_SECRET=hush")...).Project(t.Context(), GRA)
	Must(t, err)
	Equal(t, "project", project, c.ProjectID)
	_, err = connect(t, c, append(oidc, "OS_CLIENT_SECRET=wrong")...).Project(t.Context(), GRA)
	class(t, "a wrong secret", err, cloud.Denied)
}

func TestPrivateCAAndClientCertificate(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	server := httptest.NewUnstartedServer(c.Proxy)
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	Must(t, err)
	certificate := filepath.Join(t.TempDir(), "cert.pem")
	Must(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	client := []string{"OS_AUTH_URL=" + server.URL, "OS_CERT=" + certificate, "OS_KEY=" + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))}

	_, err = connect(t, c, client...).Project(t.Context(), GRA)
	class(t, "an unknown CA", err, cloud.Denied)
	Contains(t, err.Error(), "OS_CACERT")
	for _, trust := range []string{"OS_CACERT=" + certificate, "OS_INSECURE=true"} {
		_, err = connect(t, c, append(client, trust)...).Project(t.Context(), GRA)
		Must(t, err)
	}
}

func TestInterfaceAndEndpointOverride(t *testing.T) {
	t.Parallel()
	c := Neutron(t)
	_, err := network(connect(t, c, "OS_ENDPOINT_TYPE=internalURL")).Landmarks(t.Context(), GRA)
	Contains(t, cloud.Evidence(err).Error(), "no internal network endpoint")

	direct := c.Fork(t)
	backend := connect(t, c, "OS_NETWORK_ENDPOINT_OVERRIDE="+direct.URL+"/neutron/GRA11/v2.0/")
	for _, region := range []string{GRA, SBG} {
		_, err = network(backend).Landmarks(t.Context(), region)
		Must(t, err)
	}
	Equal(t, "regions reached through the override", slices.Compact(cloud.Each(direct.Drain(), func(r faultproxy.Request) string { return r.Region })), []string{GRA})
}

func TestARegionThatReturnsToTheCatalogIsSeenAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := fakecloud.New(fakecloud.Options{Regions: []string{GRA}})
		c := &Cloud{Proxy: faultproxy.InMemory(faultproxy.Fronting(fake, []string{GRA})), Account: Account{User: "demo", ProjectID: fake.ProjectID("demo")}}
		env, err := (&provider.Provider{Environ: c.Environ(), Network: c.Proxy}).Connect(nil)
		Must(t, err)
		c.Unlist(GRA)
		region := env.Session.Region(GRA)
		class(t, "an unlisted region", region.Network().Serving(t.Context()), cloud.NoAnswer)
		c.Heal()
		c.Drain()
		time.Sleep(29 * time.Second)
		class(t, "the same, soon after", region.Network().Serving(t.Context()), cloud.NoAnswer)
		Equal(t, "requests", c.Drain(), nil)
		time.Sleep(time.Second)
		Must(t, region.Network().Serving(t.Context()))
	})
}
