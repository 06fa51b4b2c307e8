package engine

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	"terraform-provider-holdfast/internal/testing/inprocess"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func TestACloudWithoutExtensions(t *testing.T) {
	inprocess.Fake(t, without("standard-attr-tag", "port-security"), func(t *testing.T, c *inprocess.Cloud) {
		w := c.Workspace(In(NeutronSite, GRA))
		w.Converge().Quiet()
		for _, request := range c.Drain() {
			// Neutron ignores the fields that a list asks for and that it does not have.
			Lacks(t, regexp.MustCompile(`fields=[^&]*`).ReplaceAllString(request.Path, "")+request.Body, "tags", "port_security", "dns_name\"", "dns_domain")
		}
		w.Append(`resource "holdfast_network" "tagged" { tags = ["a"] }
			resource "holdfast_network" "open" { port_security_enabled = false }`)
		w.Plan().Fails("standard-attr-tag extension", "port-security extension")
	})
}

// withDNS gives a collection one DNS attribute, which is stored as the given value whatever was sent.
func withDNS(collection, attribute, stored string) faultproxy.Rule {
	sent := regexp.MustCompile(`,"` + attribute + `":"[^"]*"`)
	return faultproxy.Rule{Pattern: "/v2.0/" + collection, Fault: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(sent.ReplaceAll(body, nil)))
		faultproxy.Replace(`"project_id":`, fmt.Sprintf(`%q: %q, "project_id":`, attribute, stored))(w, r, next)
	}}
}

// Both are what real Neutron does with its DNS extension on and no DNS service behind it.
func TestValuesThatTheCloudRespellsOrDropsReplaceNothing(t *testing.T) {
	inprocess.Fake(t, without(), func(t *testing.T, c *inprocess.Cloud) {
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
	})
}
