package neutron

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/transport"
)

const (
	pageSize = 500
	// listRestarts bounds how often a list starts over because the last object of a page was deleted.
	listRestarts = 5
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

// pages reads a whole list. It takes only the marker from a `next` link, and builds the request
// itself, so the token goes to no other host. If the list starts over, first is set again.
func pages[W wire](ctx context.Context, b *Backend, r request, filters url.Values, take func(a answer, first bool, page []W)) error {
	key := strings.ReplaceAll(r.path[len(r.path)-1], "-", "_")
	r.query = url.Values{"limit": {strconv.Itoa(pageSize)}}
	for name, values := range filters {
		r.query[name] = values
	}
	var markers []string
	for restarts := 0; ; {
		a, err := b.call(ctx, r)
		if cloud.Is(err, cloud.NotFound) {
			if restarts++; len(markers) == 0 || restarts > listRestarts {
				return transport.Unusable(a.request, a.Reply)
			}
			markers = nil
			r.query.Del("marker")
			continue
		}
		if err != nil {
			return err
		}
		page, err := decode[[]W](a, key)
		if err != nil || slices.ContainsFunc(page, func(body W) bool { return body.base().ID == "" }) {
			return a.malformed()
		}
		take(a, len(markers) == 0, page)
		marker, more := nextMarker(a, key)
		if !more {
			return nil
		}
		if slices.Contains(markers, marker) || len(markers) == transport.MaxPages {
			return transport.Endless(a.request)
		}
		markers = append(markers, marker)
		r.query.Set("marker", marker)
	}
}

// nextMarker goes by the link and not by the page, which Neutron's policy may have thinned out or emptied.
func nextMarker(a answer, key string) (marker string, more bool) {
	links, _ := decode[[]struct{ Rel, Href string }](a, key+"_links") // absent on a cloud that does not page
	for _, link := range links {
		if link.Rel == "next" {
			_, query, _ := strings.Cut(link.Href, "?")
			values, _ := url.ParseQuery(query) // a link without a marker repeats the page, which is caught
			return values.Get("marker"), true
		}
	}
	return "", false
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

func sortedBy[V any](list cloud.Opt[[]V], key func(V) string) cloud.Opt[[]V] {
	slices.SortStableFunc(list.Value, func(a, b V) int {
		return cmp.Or(cloud.Address(key(a)).Compare(cloud.Address(key(b))), strings.Compare(key(a), key(b)))
	})
	return list
}
