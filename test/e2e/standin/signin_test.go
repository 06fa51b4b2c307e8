package standin

import (
	"testing"

	"terraform-provider-holdfast/internal/testing/fakecloud"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// Go sends nothing for loopback to a proxy, so Keystone gets a name that only our proxy can serve.
func TestProxyFromTheEnvironment(t *testing.T) {
	c := newNeutron(t)
	c.Workspace(`resource "holdfast_network" "n" {}`).With("OS_AUTH_URL=http://keystone.invalid", "HTTP_PROXY="+c.URL).Converge()
}

func TestNoSecretInLogsErrorsOrState(t *testing.T) {
	t.Parallel()
	noKeys := []string{"OVH_APPLICATION_KEY=", "OVH_APPLICATION_SECRET=", "OVH_CONSUMER_KEY="}
	for name, way := range map[string]struct {
		ovh          bool
		env          []string
		wrong, trace string
	}{
		"password":     {false, nil, "OS_PASSWORD", "request_id=req-"},
		"keys":         {true, nil, "OVH_CONSUMER_KEY", "request_id=EU.ext-1."},
		"OAuth2":       {true, append(noKeys, "OVH_CLIENT_ID="+fakecloud.ClientID, "OVH_CLIENT_SECRET="+fakecloud.ClientSecret), "OVH_CLIENT_SECRET", "/auth/oauth2/token"},
		"access token": {true, append(noKeys, "OVH_ACCESS_TOKEN="+fakecloud.AccessToken), "OVH_ACCESS_TOKEN", "request_id=EU.ext-1."},
	} {
		t.Run(name, func(t *testing.T) {
			c := newOVH(t).Through(way.ovh)
			w := c.Workspace(In(CommonSite, GRA)).With(way.env...).With("TF_LOG=debug", "TF_LOG_PATH=debug.log")
			applied, refused := w.Apply().OK(), w.With(way.wrong+"=mistyped-secret").Plan().Exits(1)
			Contains(t, w.Read("debug.log"), "HTTP request", way.trace)
			Lacks(t, w.Read("debug.log")+w.Read("terraform.tfstate")+applied.Stdout+refused.Stdout, "mistyped-secret", "gAAAA", "$1$",
				fakecloud.Password, fakecloud.ApplicationSecret, fakecloud.ConsumerKey, fakecloud.ClientSecret, fakecloud.AccessToken)
		})
	}
}
