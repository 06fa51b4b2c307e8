package ovh

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"golang.org/x/oauth2"
	"golang.org/x/sync/errgroup"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/memo"
)

// request is one call.
type request struct {
	method, path string
	body         any
	cursor       string
}

func (r request) String() string { return r.method + " " + r.path }

func get[V any](ctx context.Context, b *Backend, path string) (V, error) {
	return send[V](ctx, b, request{method: http.MethodGet, path: path})
}

// send needs an answer: go-ovh would take an empty body or null for an empty listing.
func send[V any](ctx context.Context, b *Backend, r request) (V, error) {
	reply, err := b.call(ctx, r)
	return decode[V](r, reply, err)
}

func decode[V any](r request, reply *transport.Reply, err error) (V, error) {
	var value *V
	if err == nil && (json.Unmarshal(reply.Body, &value) != nil || value == nil) {
		err = transport.Unusable(r.String(), reply)
	}
	if err != nil {
		var zero V
		return zero, err
	}
	return *value, nil
}

func (b *Backend) call(ctx context.Context, r request) (*transport.Reply, error) {
	token, err := b.authorize(ctx)
	if err != nil {
		return nil, cloud.Unsent(err)
	}
	reply, err := b.http.Do(ctx, r.method, func() (*http.Request, error) { return b.sign(r, token) })
	if err == nil && reply.Status == http.StatusUnauthorized && token != nil {
		b.token.Forget(memo.Only{}, func(current *oauth2.Token) bool { return current == token })
		if token, err = b.authorize(ctx); err != nil {
			return nil, cloud.Unsent(err)
		}
		reply, err = b.http.Do(ctx, r.method, func() (*http.Request, error) { return b.sign(r, token) })
	}
	if err == nil && reply.Status >= http.StatusMultipleChoices {
		err = b.classify(r, reply)
	}
	return reply, err
}

func getOne[W identified](ctx context.Context, b *Backend, path, id string) (W, error) {
	body, err := get[W](ctx, b, path)
	if err == nil && body.uuid() != id {
		err = malformed(path)
	}
	return body, err
}

func getAll[W identified](ctx context.Context, b *Backend, path string) ([]W, error) {
	bodies, err := get[[]W](ctx, b, path)
	if err == nil && slices.ContainsFunc(bodies, func(body W) bool { return body.uuid() == "" }) {
		return nil, malformed(path)
	}
	return bodies, err
}

// readEach makes a request for each element, ten at a time, where the API has no listing for them all.
func readEach[A, B any](ctx context.Context, list []A, read func(context.Context, A) (B, error)) ([]B, error) {
	results := make([]B, len(list))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(10)
	for i, element := range list {
		group.Go(func() (err error) {
			results[i], err = read(ctx, element)
			return err
		})
	}
	return results, group.Wait()
}

func (b *Backend) remove(ctx context.Context, region string, path ...string) error {
	p, err := b.place(ctx, region)
	if err == nil {
		_, err = b.call(ctx, request{method: http.MethodDelete, path: p.region(path...)})
	}
	return err
}

// noteDeleted records a DELETE that OVHcloud has accepted.
func (b *Backend) noteDeleted(id string, err error) error {
	if err == nil {
		b.deleted.set(id, true)
	}
	return err
}

func (b *Backend) hasDeleted(id string) bool {
	deleted, _ := b.deleted.get(id)
	return deleted
}
