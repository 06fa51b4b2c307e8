package standin

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/fakecloud"
	"terraform-provider-holdfast/internal/faultproxy"
	. "terraform-provider-holdfast/internal/testbed"
)

func TestMalformedInputShowsTheAcceptedForms(t *testing.T) {
	c := newNeutron(t)
	const id = `"3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d"`
	const subnet, rule = `network_id = ` + id + `; cidr = "10.0.0.0/24"; `, `security_group_id = ` + id + `; direction = "ingress"; `
	cases := []struct{ kind, body, want string }{
		{"subnet", `network_id = "web"; cidr = "10.0.0.0/24"`, "is not a UUID such as 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d, or an OVHcloud network ID such as pn-48275_12"},
		{"subnet", `network_id = ` + id + `; cidr = "10.0.0.0"`, "is not a CIDR such as 10.0.0.0/24 or 2001:db8::/64"},
		{"subnet", `network_id = ` + id, "Set cidr"},
		{"subnet", subnet + `gateway_ip = "10.0.0.256"`, "is not an IP address such as 10.0.0.1"},
		{"subnet", subnet + `gateway_ip = "10.0.0.1"; enable_gateway = false`, "enable_gateway is false"},
		{"subnet", subnet + `dns_nameservers = ["::1", "0::1"]`, "is there twice"},
		{"subnet", subnet + `dns_nameservers = [null]`, "Element 0 is null"},
		{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9", end = "10.0.1.9"}]`, "leaves the subnet 10.0.0.0/24"},
		{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9", end = "10.0.0.20"}, {start = "10.0.0.20", end = "10.0.0.30"}]`, "overlap"},
		{"subnet", subnet + `host_routes = [{destination = "default", next_hop = "10.0.0.1"}]`, `In element 0, destination: "default" is not a CIDR`},
		{"subnet", subnet + `allocation_pools = [{start = "10.0.0.9"}]`, "Element 0 needs end"},
		{"network", `tags = ["a,b"]`, "without a comma"},
		{"network", `tags = ["a", "A"]`, "is there twice"},
		{"network", `name = "` + strings.Repeat("x", 256) + `"`, "at most 255 characters"},
		{"network", `vlan_id = 5000`, "between 0 and 4095"},
		{"port", `network_id = ` + id + `; mac_address = "fa:16"`, "a MAC address such as"},
		{"port", `network_id = ` + id + `; fixed_ips = [{}]`, "needs subnet_id, ip_address or both"},
		{"router", `gateway_size = "huge"; external_network = "Ext-Net"`, "one of s, m, l"},
		{"router_interface", `router_id = ` + id, "Set subnet_id or port_id"},
		{"router_route", `router_id = ` + id + `; destination = "::/0"; next_hop = "10.0.0.1"`, "not of the same IP version"},
		{"floating_ip_association", `floating_ip = "ingress"; port_id = ` + id, "is not an IP address such as 10.0.0.1 or 2001:db8::1, or a UUID"},
		{"security_group_rule", rule + `protocol = "ssh"`, "a protocol's name such as tcp"},
		{"security_group_rule", rule + `protocol = "tcp"; port_range_min = 22`, "Set both ends"},
		{"existing_network", `filter = { id = "web" }`, "is not a UUID"},
		{"subnet", subnet + `gateway_ip = "192.168.0.1"`, ""}, // Neutron accepts it
	}
	var config strings.Builder
	for i, bad := range cases {
		fmt.Fprintf(&config, "resource \"holdfast_%s\" \"r%d\" {\n%s\n}\n", bad.kind, i, strings.ReplaceAll(bad.body, "; ", "\n"))
	}
	errors := c.Workspace(config.String()).Plan().Exits(1).Errors
	for i, bad := range cases {
		_, rest, reported := strings.Cut(errors, fmt.Sprintf("[holdfast_%s.r%d]", bad.kind, i))
		message, _, _ := strings.Cut(rest, "[holdfast_")
		Equal(t, "whether "+bad.body+" is refused", reported, bad.want != "")
		Contains(t, message, bad.want)
	}
	Equal(t, "requests", c.Drain(), nil)
}

func TestACloudWithoutExtensions(t *testing.T) {
	c := newNeutron(t, "standard-attr-tag", "port-security")
	w := c.Workspace(In(NeutronSite, GRA))
	w.Converge().Quiet()
	for _, request := range c.Drain() {
		// Neutron ignores the fields that a list asks for and that it does not have.
		Lacks(t, regexp.MustCompile(`fields=[^&]*`).ReplaceAllString(request.Path, "")+request.Body, "tags", "port_security", "dns_name\"", "dns_domain")
	}
	w.Write("more.tf", `resource "holdfast_network" "tagged" { tags = ["a"] }
		resource "holdfast_network" "open" { port_security_enabled = false }`)
	w.Apply().Fails("standard-attr-tag extension", "port-security extension")
	Equal(t, "networks", len(c.Hand(GRA).Own("networks")), 2)
	c.Hand(GRA).Get("networks/" + w.IDs()["holdfast_network.tagged"])
}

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

// withDNS gives a collection one DNS attribute, which is stored as the given value whatever was sent.
func withDNS(collection, attribute, stored string) faultproxy.Rule {
	sent := regexp.MustCompile(`,"` + attribute + `":"[^"]*"`)
	return faultproxy.Rule{Pattern: "/v2.0/" + collection, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(sent.ReplaceAll(body, nil)))
		faultproxy.Rewrite(func(reply []byte) []byte {
			return bytes.ReplaceAll(reply, []byte(`"project_id":`), fmt.Appendf(nil, `%q: %q, "project_id":`, attribute, stored))
		})(w, r, next)
	}}
}

// Both are what real Neutron does with its DNS extension on and no DNS service behind it.
func TestValuesThatTheCloudRespellsOrDropsReplaceNothing(t *testing.T) {
	c := newNeutron(t)
	c.Add(withDNS("networks", "dns_domain", "example.org."))
	c.Add(withDNS("ports", "dns_name", "web"))
	c.Add(withDNS("floatingips", "dns_name", "www"))
	c.Add(withDNS("floatingips", "dns_domain", ""))
	w := c.Workspace(`resource "holdfast_network" "n" { dns_domain = "Example.org." }
		resource "holdfast_port" "p" {
		  network_id = holdfast_network.n.id
		  dns_name   = "Web"
		}
		resource "holdfast_floating_ip" "f" {
		  dns_name   = "WWW"
		  dns_domain = "example.org."
		}`)
	Lacks(t, w.Converge().Warns("[holdfast_floating_ip.f] The cloud did not keep dns_domain").Warnings, "dns_name")
	w.Edit(`dns_name   = "WWW"`, `description = "changed"`).Converge().Does("holdfast_floating_ip.f", "update")
}
