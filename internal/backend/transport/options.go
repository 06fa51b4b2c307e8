package transport

import (
	"net/http"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/retry"
)

// Options tune how a back end talks to its cloud.
type Options struct {
	Timeouts  retry.Timeouts
	UserAgent string
	// RequestsPerSecond is 0 for no limit. Unset, the back end chooses.
	RequestsPerSecond cloud.Opt[int64]
	// Network replaces the real network, if set.
	Network http.RoundTripper
}
