package neutron

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/cloud"
)

// collection is the store of a kind that Neutron keeps at /v2.0/<path>, with W as its JSON form.
type collection[T cloud.Object, W wire] struct {
	api      *API
	path     string
	singular string
	missing  string
	// parent and address are the filters behind those parts of a query, if the kind has them.
	parent, address string
	// unnamed is set if the kind has neither a name nor tags, and untagged if it has a name alone.
	unnamed, untagged bool
	// ownerless is set if Neutron shows no project for the kind.
	ownerless bool
	fromWire  func(W) T
	toWire    func(T) W
	// embed adds what else comes with the object, such as objects of another kind.
	embed func(object *T, a rest.Answer, body W)
}

// Kind implements [cloud.Store].
func (collection[T, W]) Kind() cloud.Kind { return cloud.KindOf[T]() }

func (c collection[T, W]) request(method, region string, path ...string) rest.Request {
	return rest.Request{Method: method, Region: region, Path: append(strings.Split(c.path, "/"), path...), Missing: []string{c.missing}}
}

// call names the object in a denial, so that the proof can ask for it in other ways.
func (c collection[T, W]) call(ctx context.Context, r rest.Request) (rest.Answer, error) {
	var zero T
	a, err := c.api.callExtension(ctx, zero.Extension(), r)
	if i := slices.IndexFunc(r.Path, cloud.IsUUID); i >= 0 && cloud.Is(err, cloud.NotFound) {
		denial := *cloud.Evidence(err)
		denial.Denied = cloud.Ref{Kind: c.Kind(), ID: r.Path[i]}
		return a, &denial
	}
	return a, err
}

// one sends a request that is answered with one object, which must have the ID if that is given.
func (c collection[T, W]) one(ctx context.Context, r rest.Request, id string) (T, error) {
	var zero T
	a, err := c.call(ctx, r)
	if err != nil {
		return zero, err
	}
	body, err := rest.Decode[W](a, c.singular)
	if got := body.base().ID; err != nil || !cloud.IsUUID(got) || id != "" && got != id || body.base().project() == "" && !c.ownerless {
		return zero, a.Unusable()
	}
	return c.object(a, body), nil
}

func (c collection[T, W]) object(a rest.Answer, body W) T {
	object := c.fromWire(body)
	*cloud.MetaOf(&object) = body.base().meta(a.Region)
	if c.embed != nil {
		c.embed(&object, a, body)
	}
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
		if key != "" && value != "" && !cloud.HasOtherSpellings(value) { // Neutron would find only one spelling
			filters.Set(key, value)
		}
	}
	if !c.ownerless {
		add("project_id", query.ProjectID)
	}
	add("description", query.Description.Value)
	add(c.parent, query.Parent)
	add(c.address, query.Address)
	if !c.unnamed {
		add("name", query.Name.Value)
	}
	if !c.unnamed && !c.untagged {
		add("tags", strings.Join(query.Tags, ","))
	}
	if query.External {
		add("router:external", "true")
	}
	if query.Whole {
		filters["fields"] = nil
	}
	return filters
}

func (c collection[T, W]) list(ctx context.Context, region string, filters url.Values) ([]T, error) {
	var objects []T
	var listed map[string]bool
	r := c.request(http.MethodGet, region)
	whole := filters.Has("fields") && filters["fields"] == nil
	err := pages(ctx, c.call, r, filters, func(a rest.Answer, first bool, page []W) {
		if first {
			objects, listed = objects[:0], map[string]bool{}
		}
		unexpressed := make([][]string, len(page))
		if whole {
			unexpressed = unexpressedIn[W](a, listKey(r))
		}
		for i, body := range page {
			if id := body.base().ID; !listed[id] { // pages can overlap
				object := c.object(a, body)
				cloud.MetaOf(&object).Unexpressed = append(unexpressed[i], object.Base().Unexpressed...)
				objects, listed[id] = append(objects, object), true
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// Create implements [cloud.Store].
func (c collection[T, W]) Create(ctx context.Context, spec T) (none T, _ error) {
	sent := c.api.attributesOf(ctx, spec.Base().Region, c.toWire(spec))
	if err := sent.addExtra(spec.Base().Extra.Value); err != nil {
		return none, err
	}
	r := c.request(http.MethodPost, spec.Base().Region)
	r.Body, r.Missing = map[string]attributes{c.singular: sent}, nil
	return c.one(ctx, r, "")
}

// Update implements [cloud.Store].
func (c collection[T, W]) Update(ctx context.Context, current, change T) (T, error) {
	return c.put(ctx, current, c.toWire(change), change.Base().Tags)
}

// put sends the tags first, so that the answer to the rest has the final revision.
func (c collection[T, W]) put(ctx context.Context, current T, body W, tags cloud.Opt[[]string]) (T, error) {
	meta := current.Base()
	if tags.Set {
		if err := c.setTags(ctx, meta, tags.Value); err != nil {
			return current, err
		}
		cloud.MetaOf(&current).Tags = tags
	}
	// An empty PUT is not harmless: it unbinds a floating IP.
	sent := c.api.attributesOf(ctx, meta.Region, body)
	if len(sent) == 0 {
		return current, nil
	}
	r := c.request(http.MethodPut, meta.Region, meta.ID)
	r.Body = map[string]attributes{c.singular: sent}
	updated, err := c.one(ctx, r, meta.ID)
	if err != nil {
		return current, err
	}
	return updated, nil
}

// Delete implements [cloud.Store].
func (c collection[T, W]) Delete(ctx context.Context, known T) error {
	a, err := c.call(ctx, c.request(http.MethodDelete, known.Base().Region, known.Base().ID))
	if err == nil && a.Status != http.StatusNoContent {
		return a.Unusable() // a maintenance page says 200 to anything
	}
	return err
}

// action sends one of an object's named calls.
func (c collection[T, W]) action(region, id, name string, body any) rest.Request {
	r := c.request(http.MethodPut, region, id, name)
	r.Body = body
	return r
}
