package transport

import (
	"crypto/tls"
	"net"
	"net/http"
	"time"
)

// Network is a transport that keeps connections alive and obeys HTTPS_PROXY and NO_PROXY.
func Network(config *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext,
		TLSClientConfig:     config,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		// Below Apache's default of 5 s, so that a write is not sent on a connection that is being closed.
		IdleConnTimeout: 4 * time.Second,
	}
}
