package fakecloud

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
)

// v2Page is small, so that every test with a few objects pages.
const v2Page = 3

// v2Kind is how a table shows in API v2.
type v2Kind[V any] struct {
	path  string
	table *table[V]
	// id is the row's ID in v2, if that is not its UUID.
	id func(*V) string
	// spec is the target, without its location.
	spec func(c ovhCall, row *V) attributes
	// state is what the current state has besides, or instead.
	state   func(c ovhCall, row *V) attributes
	drifted func(c ovhCall, row *V) bool
	create  func(c ovhCall, spec attributes) (*V, *refusal)
	update  func(c ovhCall, row *V, spec attributes) (*V, *refusal)
	// release frees a row of what would make Neutron refuse its delete.
	release func(c ovhCall, row *V)
	listed  func(c ovhCall, row *V) bool
}

type v2Row[V any] struct {
	ovhCall
	row *V
}

func (k v2Kind[V]) rows(c ovhCall) (all []v2Row[V]) {
	for _, name := range c.options.Regions {
		if outage := c.ovh.outages[name]; outage.Hidden || outage.V2 == "404" || name != cmp.Or(c.URL.Query().Get("region"), name) {
			continue
		}
		c.region = c.regions[name]
		for _, row := range k.table.all(c.region, c.who) {
			if baseOf(row).ProjectID == c.who.project && (k.listed == nil || k.listed(c, row)) {
				all = append(all, v2Row[V]{c, row})
			}
		}
	}
	return all
}

func (k v2Kind[V]) show(c ovhCall, row *V) attributes {
	target := k.spec(c, row)
	target["location"], target["description"] = attributes{"region": c.region.name}, baseOf(row).Description
	current, id := maps.Clone(target), baseOf(row).ID
	if k.state != nil {
		maps.Copy(current, k.state(c, row))
	}
	if k.id != nil {
		current["id"], current["ip"], id = id, k.id(row), k.id(row)
	}
	spelt, _ := json.Marshal(target)
	shown := attributes{
		"id": id, "checksum": fmt.Sprintf("%x", sha256.Sum256(spelt)), "resourceStatus": cmp.Or(c.ovh.quirks.V2Status, "READY"),
		"createdAt": baseOf(row).CreatedAt, "updatedAt": baseOf(row).CreatedAt, "targetSpec": target, "currentState": current,
	}
	switch {
	case c.ovh.countdowns["v2/"+id] > 0:
		shown["resourceStatus"] = "UPDATING"
	case k.drifted != nil && k.drifted(c, row):
		shown["resourceStatus"] = "OUT_OF_SYNC"
	case c.ovh.outages[c.region.name].V2 == "unknown":
		shown["resourceStatus"], shown["currentState"] = "UNKNOWN", nil
	}
	return shown
}

func (c ovhCall) v2Outage() *refusal {
	switch c.ovh.outages[c.region.name].V2 {
	case "maintenance":
		return conflict("::RegionInMaintenance", "The region is in maintenance")
	case "absent":
		return noSuchRoute()
	}
	return nil
}

type v2Body struct {
	Checksum string
	Target   attributes `json:"targetSpec"`
}

func (k v2Kind[V]) on(answer func(c ovhCall, row *V) (any, *refusal)) ovhAnswer {
	return func(c ovhCall) (any, *refusal) {
		for _, found := range k.rows(c) {
			if k.show(found.ovhCall, found.row)["id"] == c.PathValue("id") {
				if err := found.v2Outage(); err != nil {
					return nil, err
				}
				return answer(found.ovhCall, found.row)
			}
		}
		return nil, notFound("object", c.PathValue("id"))
	}
}

func (k v2Kind[V]) serve(f ovhFace) {
	f.handle("GET V/"+k.path, func(c ovhCall) (any, *refusal) {
		all := k.rows(c)
		start, _ := strconv.Atoi(c.Header.Get("X-Pagination-Cursor"))
		end := min(start+v2Page, len(all))
		if end < len(all) {
			c.reply.Set("X-Pagination-Cursor-Next", strconv.Itoa(end))
		}
		return each(all[min(start, end):end], func(found v2Row[V]) attributes { return k.show(found.ovhCall, found.row) }), nil
	})
	f.handle("GET V/"+k.path+"/{id}", k.on(func(c ovhCall, row *V) (any, *refusal) {
		shown := k.show(c, row)
		c.countDown("v2/" + shown.text("id"))
		return shown, nil
	}))
	f.handle("DELETE V/"+k.path+"/{id}", k.on(func(c ovhCall, row *V) (any, *refusal) {
		if k.release != nil {
			k.release(c, row)
		}
		return k.show(c, row), k.table.delete(c.region, c.who, baseOf(row).ID)
	}))
	f.handle("PUT V/"+k.path+"/{id}", k.on(func(c ovhCall, row *V) (any, *refusal) {
		body := decodeBody[v2Body](c.Request)
		if body.Checksum != "" && body.Checksum != k.show(c, row)["checksum"] {
			return nil, conflict("::ChecksumMismatch", "The checksum is stale")
		}
		if c.ovh.countdowns["v2/"+c.PathValue("id")] > 0 {
			return nil, conflict("::ResourceInInvalidState", "Another change is under way")
		}
		row, err := k.update(c, row, body.Target)
		if err != nil {
			return nil, err
		}
		c.ovh.countdowns["v2/"+c.PathValue("id")] = c.ovh.quirks.Polls
		return k.show(c, row), nil
	}))
	if k.create == nil {
		return
	}
	f.handle("POST V/"+k.path, func(c ovhCall) (any, *refusal) {
		spec := decodeBody[v2Body](c.Request).Target
		var location struct{ Region string }
		_ = recast(spec["location"], &location)
		if c.region = c.regions[location.Region]; c.region == nil {
			return nil, refuse(http.StatusBadRequest, "::InvalidParameter", "Invalid region")
		}
		if err := cmp.Or(c.v2Outage(), c.lacksFeature()); err != nil {
			return nil, err
		}
		row, err := k.create(c, spec)
		if err != nil {
			return nil, err
		}
		shown := k.show(c, row)
		shown["resourceStatus"], shown["currentState"] = "CREATING", nil
		c.ovh.countdowns["v2/"+shown.text("id")] = c.ovh.quirks.Polls
		return shown, nil
	})
}
