package neutron

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
)

// collection is the store of a kind that Neutron keeps at /v2.0/<path>, with W as its JSON form.
type collection[T cloud.Object, W wire] struct {
	backend  *Backend
	path     string
	singular string
	missing  string
	// parent and address are the filters behind those parts of a query, if the kind has them.
	parent, address string
	// unnamed is set if the kind cannot be filtered by name or tags.
	unnamed  bool
	fromWire func(W) T
	toWire   func(T) W
}

// Kind implements [cloud.Store].
func (collection[T, W]) Kind() cloud.Kind { return cloud.KindOf[T]() }

func (c collection[T, W]) request(method, region string, path ...string) request {
	return request{method: method, region: region, path: append([]string{c.path}, path...), missing: []string{c.missing}}
}

// one sends a request that is answered with one object, which must have the ID if that is given.
func (c collection[T, W]) one(ctx context.Context, r request, id string) (T, error) {
	var zero T
	a, err := c.backend.call(ctx, r)
	if err != nil {
		return zero, err
	}
	body, err := decode[W](a, c.singular)
	if got := body.base().ID; err != nil || !cloud.IsUUID(got) || id != "" && got != id || body.base().project() == "" {
		return zero, a.malformed()
	}
	return c.object(a, body), nil
}

func (c collection[T, W]) object(a answer, body W) T {
	object := c.fromWire(body)
	*cloud.MetaOf(&object) = body.base().meta(a.region)
	return object
}

// Get implements [cloud.Store].
func (c collection[T, W]) Get(ctx context.Context, known T) (T, error) {
	return c.get(ctx, known.Base().Region, known.Base().ID)
}

func (c collection[T, W]) get(ctx context.Context, region, id string) (T, error) {
	return c.one(ctx, c.request(http.MethodGet, region, id), id)
}

// List implements [cloud.Store].
func (c collection[T, W]) List(ctx context.Context, region string, query cloud.Query) ([]T, error) {
	return c.list(ctx, region, c.filters(query))
}

func (c collection[T, W]) filters(query cloud.Query) url.Values {
	filters := url.Values{}
	add := func(key, value string) {
		if key != "" && value != "" {
			filters.Set(key, value)
		}
	}
	add("project_id", query.ProjectID)
	add("description", query.Description.Value)
	add(c.parent, query.Parent)
	add(c.address, query.Address)
	if !c.unnamed {
		add("name", query.Name.Value)
		add("tags", strings.Join(query.Tags, ","))
	}
	if query.External {
		add("router:external", "true")
	}
	return filters
}

func (c collection[T, W]) list(ctx context.Context, region string, filters url.Values) ([]T, error) {
	var objects []T
	err := pages(ctx, c.backend, c.request(http.MethodGet, region), filters, func(a answer, first bool, page []W) {
		if first {
			objects = objects[:0]
		}
		for _, body := range page {
			objects = append(objects, c.object(a, body))
		}
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// Create implements [cloud.Store].
func (c collection[T, W]) Create(ctx context.Context, spec T) (T, error) {
	return c.post(ctx, spec.Base().Region, c.toWire(spec))
}

func (c collection[T, W]) post(ctx context.Context, region string, body W) (T, error) {
	r := c.request(http.MethodPost, region)
	r.body, r.missing = map[string]W{c.singular: body}, nil
	return c.one(ctx, r, "")
}

// Update implements [cloud.Store].
func (c collection[T, W]) Update(ctx context.Context, current, change T) (T, error) {
	return c.put(ctx, current, c.toWire(change), change.Base().Tags)
}

func (c collection[T, W]) put(ctx context.Context, current T, body W, tags cloud.Opt[[]string]) (updated T, err error) {
	meta := current.Base()
	updated = current
	// An empty PUT is not harmless: it unbinds a floating IP.
	if !reflect.ValueOf(body).IsZero() {
		r := c.request(http.MethodPut, meta.Region, meta.ID)
		r.body = map[string]W{c.singular: body}
		if updated, err = c.one(ctx, r, meta.ID); err != nil {
			return current, err
		}
	}
	if tags.Set {
		if err = c.putTags(ctx, meta, tags.Value); err == nil {
			cloud.MetaOf(&updated).Tags = tags
		}
	}
	return updated, err
}

// putTags replaces the whole list, because the calls for a single tag mangle some.
func (c collection[T, W]) putTags(ctx context.Context, meta cloud.Meta, tags []string) error {
	r := c.request(http.MethodPut, meta.Region, meta.ID, "tags")
	r.body, r.missing = map[string][]string{"tags": append([]string{}, tags...)}, []string{c.missing, "TagResourceNotFound"}
	if !meta.Tags.Set {
		return lacksExtension("standard-attr-tag", "tags")
	}
	a, err := c.backend.call(ctx, r)
	if err == nil {
		_, err = decode[[]string](a, "tags")
	}
	return err
}

// Delete implements [cloud.Store].
func (c collection[T, W]) Delete(ctx context.Context, known T) error {
	a, err := c.backend.call(ctx, c.request(http.MethodDelete, known.Base().Region, known.Base().ID))
	if err == nil && a.Status != http.StatusNoContent {
		return a.malformed() // a maintenance page says 200 to anything
	}
	return err
}

// action sends one of a router's named calls.
func (c collection[T, W]) action(region, id, name string, body any) request {
	r := c.request(http.MethodPut, region, id, name)
	r.body = body
	return r
}
