package neutron

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-holdfast/internal/backend/openstack/rest"
	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
)

const (
	pageSize = 500
	// listRestarts bounds how often a list starts over because the last object of a page was deleted.
	listRestarts = 5
)

type caller func(context.Context, rest.Request) (rest.Answer, error)

// pages reads a whole list. It takes only the marker from a `next` link, and builds the request
// itself, so the token goes to no other host. If the list starts over, first is set again.
func pages[W wire](ctx context.Context, call caller, r rest.Request, filters url.Values, take func(a rest.Answer, first bool, page []W)) error {
	key := strings.ReplaceAll(r.Path[len(r.Path)-1], "-", "_")
	r.Query = url.Values{"limit": {strconv.Itoa(pageSize)}, "fields": fieldsOf[W]()}
	maps.Copy(r.Query, filters)
	var markers []string
	for restarts := 0; ; {
		a, err := call(ctx, r)
		if cloud.Is(err, cloud.NotFound) {
			if restarts++; len(markers) == 0 || restarts > listRestarts {
				return a.Unusable()
			}
			markers = nil
			r.Query.Del("marker")
			continue
		}
		if err != nil {
			return err
		}
		page, err := rest.Decode[[]W](a, key)
		if err != nil || slices.ContainsFunc(page, func(body W) bool { return body.base().ID == "" }) {
			return a.Unusable()
		}
		take(a, len(markers) == 0, page)
		marker, more := nextMarker(a, key, page)
		if !more {
			return nil
		}
		if slices.Contains(markers, marker) || len(markers) == transport.MaxPages {
			return transport.Endless(a.Request)
		}
		markers = append(markers, marker)
		r.Query.Set("marker", marker)
	}
}

// nextMarker goes by the link. Neutron leaves that out of a full page from which its policy has then
// removed an object, so a long page without one is followed up too.
func nextMarker[W wire](a rest.Answer, key string, page []W) (marker string, more bool) {
	links, _ := rest.Decode[[]struct{ Rel, Href string }](a, key+"_links") // absent on a cloud that does not page
	for _, link := range links {
		if link.Rel == "next" {
			_, query, _ := strings.Cut(link.Href, "?")
			values, _ := url.ParseQuery(query) // a link without a marker repeats the page, which is caught
			return values.Get("marker"), true
		}
	}
	if len(links) > 0 && len(page) > pageSize/2 {
		return page[len(page)-1].base().ID, true
	}
	return "", false
}
