//go:build peers

package guard

import (
	"net/http"

	"terraform-provider-holdfast/internal/testing/faultproxy"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

func init() {
	outages = append(outages,
		outage{name: "refused", cause: "refuses connections", start: func(c *Cloud) { c.Refuse(GRA) }},
		outage{name: "not in the catalog", cause: "not in the service catalog", start: func(c *Cloud) { c.Unlist(GRA) }},
		failing("reset", "connection broke", faultproxy.Reset),
		failing("500", "500", faultproxy.NeutronError(http.StatusInternalServerError, "HTTPInternalServerError", "Request Failed")),
		failing("503", "503", faultproxy.Answer(http.StatusServiceUnavailable, "<h1>Service Unavailable</h1>")),
		failing("429", "429", faultproxy.Answer(http.StatusTooManyRequests, `{"error": {"message": "Too Many Requests"}}`, "Retry-After", "1")),
		failing("401", "401", faultproxy.Answer(http.StatusUnauthorized, `{"error": {"code": 401}}`)),
		failing("HTML 403", "403", faultproxy.Answer(http.StatusForbidden, "<h1>Forbidden</h1>")),
		failing("empty 404", "404", faultproxy.Answer(http.StatusNotFound, "")),
		failing("routing 404", "does not know the path", faultproxy.NeutronError(http.StatusNotFound, "HTTPNotFound", "The resource could not be found.")),
		failing("maintenance page", "malformed", faultproxy.Answer(http.StatusOK, "<h1>Back soon</h1>")),
		failing("empty object", "malformed", faultproxy.Answer(http.StatusOK, "{}")),
		failing("cut short", "malformed", faultproxy.CutShort),
		failing("empty database", "", faultproxy.EmptyNeutron),
	)
}
