package ovh

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

// v2List reads every page of a listing. Most cover all regions.
func v2List[W any](b *Backend, path string) func(context.Context) ([]W, error) {
	return func(ctx context.Context) (all []W, _ error) {
		var cursors []string
		for r := (request{method: http.MethodGet, path: path}); ; {
			reply, err := b.call(ctx, r)
			page, err := decode[[]W](r, reply, err)
			if err != nil {
				return nil, err
			}
			all = append(all, page...)
			if r.cursor = reply.Header.Get("X-Pagination-Cursor-Next"); r.cursor == "" {
				return all, nil
			}
			if slices.Contains(cursors, r.cursor) || len(cursors) == transport.MaxPages {
				return nil, transport.Endless(r.String())
			}
			cursors = append(cursors, r.cursor)
		}
	}
}

// described adds descriptions from v2 to a v1 listing, if the query asks for them. It reads v2 first and
// waits for a new object with the wanted token, so that v1 has it too.
func described[T cloud.Object](ctx context.Context, b *Backend, path string, query cloud.Query, list func() ([]T, error)) ([]T, error) {
	if !query.Described {
		return list()
	}
	collection, _, _ := strings.Cut(path, "?")
	objects, err := briefly(ctx, b, path, v2List[v2Object](b, path))
	if cloud.Is(err, cloud.NotReady) {
		return describedOneByOne(ctx, b, collection, query, list, err)
	} else if err != nil {
		return nil, err
	}
	descriptions := map[string]cloud.Opt[string]{}
	for _, object := range objects {
		if cloud.HasToken(query.Description.Value) && object.description() == query.Description && cloud.Is(object.readiness(), cloud.NotReady) {
			if object, err = b.v2Await(ctx, collection, object); err != nil {
				return nil, err
			}
		}
		descriptions[object.neutronID()] = object.description()
	}
	listed, err := list()
	for i := range listed {
		cloud.MetaOf(&listed[i]).Description = descriptions[listed[i].Base().ID]
	}
	return listed, err
}

// describedOneByOne does without v2's listing. It cannot rule out a create that v1 does not show yet.
func describedOneByOne[T cloud.Object](ctx context.Context, b *Backend, collection string, query cloud.Query, list func() ([]T, error), silence error) ([]T, error) {
	listed, err := list()
	if err != nil {
		return nil, err
	}
	listed, err = readEach(ctx, listed, func(ctx context.Context, object T) (T, error) {
		id := object.Base().ID
		if ip, is := cloud.Object(object).(cloud.FloatingIP); is {
			id = ip.Address.Value
		}
		found, err := getOne[v2Object](ctx, b, route(collection, id), id)
		if cloud.Is(err, cloud.NotFound) { // such as a public network
			return object, nil
		}
		cloud.MetaOf(&object).Description = found.description()
		return object, err
	})
	if err == nil && cloud.HasToken(query.Description.Value) && !slices.ContainsFunc(listed, func(object T) bool { return object.Base().Description == query.Description }) {
		return nil, silence
	}
	return listed, err
}
