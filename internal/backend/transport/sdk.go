package transport

import (
	"bytes"
	"io"
	"net/http"

	"terraform-provider-holdfast/internal/cloud"
)

// RoundTrip lets an SDK send through the client.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		var err error
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, cloud.Unsent(err)
		}
	}
	reply, err := c.Do(request.Context(), request.Method, func() (*http.Request, error) {
		fresh := request.Clone(request.Context())
		if len(body) > 0 {
			fresh.Body = io.NopCloser(bytes.NewReader(body))
		}
		return fresh, nil
	})
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: reply.Status,
		Header:     reply.Header,
		Body:       io.NopCloser(bytes.NewReader(reply.Body)),
		Request:    request,
	}, nil
}

// HTTP is the client in the shape that SDKs take.
func (c *Client) HTTP() *http.Client {
	return &http.Client{
		Transport:     c,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
