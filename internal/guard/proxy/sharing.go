package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	"terraform-provider-holdfast/internal/backend/transport"
	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/view"
)

// SharedCollection is one whose list has each object just as the object's own URL shows it.
type SharedCollection struct {
	Service cloud.Service
	// Name ends the collection's path. Plural and Singular are the keys of its answers.
	Name, Plural, Singular string
	// Detail is what the path of the full list ends in, if it is not the collection's.
	Detail string
	// Echoes is set if the answer to a create's last write has the object in the same way.
	Echoes bool
}

// SharedCollections are all those that have been compared on the real services.
var SharedCollections = []SharedCollection{
	{Service: cloud.ServiceNetwork, Name: "networks", Plural: "networks", Singular: "network", Echoes: true},
	{Service: cloud.ServiceNetwork, Name: "subnets", Plural: "subnets", Singular: "subnet", Echoes: true},
	{Service: cloud.ServiceNetwork, Name: "ports", Plural: "ports", Singular: "port"},
	{Service: cloud.ServiceNetwork, Name: "routers", Plural: "routers", Singular: "router"},
	{Service: cloud.ServiceNetwork, Name: "floatingips", Plural: "floatingips", Singular: "floatingip"},
	{Service: cloud.ServiceNetwork, Name: "security-groups", Plural: "security_groups", Singular: "security_group"},
	{Service: cloud.ServiceNetwork, Name: "security-group-rules", Plural: "security_group_rules", Singular: "security_group_rule"},
	{Service: cloud.ServiceCompute, Name: "servers", Plural: "servers", Singular: "server", Detail: "detail"},
	{Service: cloud.ServiceVolume, Name: "volumes", Plural: "volumes", Singular: "volume", Detail: "detail"},
	{Service: cloud.ServiceLoadBalancer, Name: "members", Plural: "members", Singular: "member"},
}

const (
	// MaxSiblings keeps a list's URL under the 4,094 bytes that some servers take.
	MaxSiblings = 80
	// minSiblings is where a list that may have other objects too begins to cost less than single reads.
	minSiblings = 4
)

// Share lets reads share until the first write. siblings gives the IDs that the state has beside one, that one
// included, in groups of at most [MaxSiblings].
func (s *Session) Share(siblings func(id string) []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.siblings = siblings
}

// sharing is nil if a read must go to the cloud.
func (s *Session) sharing(route transport.Route) func(id string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for w := range s.watches {
		if w.alone && w.covers(route) {
			return nil
		}
	}
	if s.written {
		return nil
	}
	return s.siblings
}

// sharedRead takes an object from a list if one has it. A list proves presence only, so any other is asked for
// by itself, once for all who ask within a few seconds.
func (s *Session) sharedRead(ctx context.Context, e *Exchange) outcome {
	if reply := s.readBack(ctx, e); reply != nil {
		return outcome{reply: reply}
	}
	siblings := s.sharing(e.Route)
	if siblings == nil {
		return s.read(ctx, e)
	}
	if reply := s.fromList(ctx, e, siblings); reply != nil {
		return outcome{reply: reply}
	}
	key := fmt.Sprint(e.request.Method, e.request.URL, e.request.Header)
	result, err := s.equal.Get(ctx, key, func(ctx context.Context) (outcome, error) { return s.read(ctx, e), nil })
	if err != nil {
		return outcome{evidence: err}
	}
	forget := func() { s.equal.Forget(key, func(kept outcome) bool { return kept.reply == result.reply }) }
	if result.evidence != nil {
		forget()
	} else {
		time.AfterFunc(s.timeouts.Recent(), forget)
	}
	return result
}

// listKey has the headers, since they choose the API's microversion.
type listKey struct {
	service            *view.Service
	path, query, heads string
}

type sharedList struct {
	header  http.Header
	objects map[string]json.RawMessage
}

func (s *Session) fromList(ctx context.Context, e *Exchange, siblings func(id string) []string) *transport.Reply {
	collectionPath, id := path.Dir(e.Route.Path), path.Base(e.Route.Path)
	collection, shared := sharedCollectionAt(e.Route.Service, collectionPath)
	if !shared || !s.isPlainGet(e) {
		return nil
	}
	query, worthwhile := listQuery(collection.Service, siblings(id))
	if !worthwhile {
		return nil
	}
	listing := e.at(http.MethodGet, path.Join(collectionPath, collection.Detail), query)
	key := listKey{e.Service, listing.Route.Path, query.Encode(), fmt.Sprint(e.request.Header)}
	list, _ := s.lists.Get(ctx, key, func(ctx context.Context) (sharedList, error) { // an interrupt leaves it empty
		return s.fetchList(ctx, listing, collection), nil
	})
	listed, has := list.objects[id]
	if !has {
		return nil
	}
	return &transport.Reply{Status: http.StatusOK, Header: list.header, Body: wrap(collection.Singular, listed)}
}

// listQuery keeps a few objects in a large project from costing a large list. Only Neutron lists by ID.
func listQuery(service cloud.Service, ids []string) (_ url.Values, worthwhile bool) {
	switch {
	case service == cloud.ServiceNetwork:
		return url.Values{"id": ids}, len(ids) > 1
	case len(ids) > MaxSiblings/2:
		return nil, true
	}
	return url.Values{"limit": {strconv.Itoa(2 * len(ids))}}, len(ids) >= minSiblings
}

// isPlainGet reports whether a request asks OpenStack for a whole object.
func (s *Session) isPlainGet(e *Exchange) bool {
	return s.openStack != nil && e.request.Method == http.MethodGet && e.request.URL.RawQuery == ""
}

func sharedCollectionAt(service cloud.Service, collectionPath string) (SharedCollection, bool) {
	for _, collection := range SharedCollections {
		// Neutron has other collections of the same names under its extensions' prefixes.
		atTop := service != cloud.ServiceNetwork || path.Dir(collectionPath) == "v2.0"
		if collection.Service == service && collection.Name == path.Base(collectionPath) && atTop {
			return collection, true
		}
	}
	return SharedCollection{}, false
}

// fetchList is empty if the list fails, since each object can still be asked for by itself.
func (s *Session) fetchList(ctx context.Context, listing *Exchange, collection SharedCollection) sharedList {
	var result outcome
	err := listing.Service.Read(cloud.Optional(ctx), func(ctx context.Context) error {
		result = s.send(ctx, listing, true)
		return result.evidence
	})
	if err != nil {
		return sharedList{}
	}
	list := sharedList{header: result.reply.Header, objects: map[string]json.RawMessage{}}
	for _, listed := range decoded[[]json.RawMessage](decoded[Fields](result.reply.Body)[collection.Plural]) {
		list.objects[decoded[struct{ ID string }](listed).ID] = listed
	}
	return list
}
