package fakecloud

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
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
	spec   func(c ovhCall, row *V) attributes
	create func(c ovhCall, spec attributes) (*V, *refusal)
	update func(c ovhCall, row *V, spec attributes) (*V, *refusal)
	listed func(c ovhCall, row *V) bool
}

type v2Row[V any] struct {
	ovhCall
	row *V
}

func (k v2Kind[V]) rows(c ovhCall) (all []v2Row[V]) {
	for _, name := range c.options.Regions {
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
	if k.id != nil {
		current["id"], current["ip"], id = id, k.id(row), k.id(row)
	}
	shown := attributes{
		"id": id, "checksum": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, target))), "resourceStatus": "READY",
		"createdAt": baseOf(row).CreatedAt, "updatedAt": baseOf(row).CreatedAt, "targetSpec": target, "currentState": current,
	}
	if c.ovh.outages[c.region.name].V2 == "unknown" {
		shown["resourceStatus"], shown["currentState"] = "UNKNOWN", nil
	}
	return shown
}

func (c ovhCall) v2Outage() *refusal {
	switch c.ovh.outages[c.region.name].V2 {
	case "maintenance":
		return conflict("::RegionInMaintenance", "The region is in maintenance")
	case "404":
		return notFound("object", c.PathValue("id"))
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
	f.handle("GET V/"+k.path+"/{id}", k.on(func(c ovhCall, row *V) (any, *refusal) { return k.show(c, row), nil }))
	f.handle("PUT V/"+k.path+"/{id}", k.on(func(c ovhCall, row *V) (any, *refusal) {
		body := decodeBody[v2Body](c.Request)
		if body.Checksum != "" && body.Checksum != k.show(c, row)["checksum"] {
			return nil, conflict("::ChecksumMismatch", "The checksum is stale")
		}
		row, err := k.update(c, row, body.Target)
		if err != nil {
			return nil, err
		}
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
		if err := c.v2Outage(); err != nil {
			return nil, err
		}
		row, err := k.create(c, spec)
		if err != nil {
			return nil, err
		}
		shown := k.show(c, row)
		shown["resourceStatus"], shown["currentState"] = "CREATING", nil
		return shown, nil
	})
}

// labelled has the name and description of a target, which replaces both.
func labelled(spec attributes) attributes {
	return attributes{"name": spec.text("name"), "description": spec.text("description")}
}

func (f ovhFace) v2Routes() {
	v2Kind[network]{
		path: "network", table: networks,
		spec:   func(_ ovhCall, n *network) attributes { return attributes{"name": n.Name, "vlanId": n.Segment} },
		create: func(c ovhCall, spec attributes) (*network, *refusal) { return c.createNetwork(c.region, spec) },
		update: func(c ovhCall, n *network, spec attributes) (*network, *refusal) {
			return networks.update(c.region, c.who, n.ID, attributes{"name": spec["name"]})
		},
	}.serve(f)
	v2Kind[subnet]{
		path: "network/{network}/subnet", table: subnets, update: updateV2Subnet,
		listed: func(c ovhCall, s *subnet) bool { return s.NetworkID == c.PathValue("network") },
		spec: func(_ ovhCall, s *subnet) attributes {
			return attributes{"name": s.Name, "cidr": s.CIDR, "dhcpEnabled": s.DHCP, "dnsNameservers": s.DNSServers, "gatewayIp": s.GatewayIP, "allocationPools": s.Pools}
		},
	}.serve(f)
	v2Kind[router]{
		path: "gateway", table: routers, update: updateV2Gateway,
		spec: func(c ovhCall, x *router) attributes {
			return attributes{
				"name": x.Name, "externalGateway": attributes{"enabled": x.Gateway != nil, "model": strings.ToUpper(c.model(x))},
				"subnets": each(c.attachedSubnets(x), func(id string) attributes { return attributes{"id": id} }),
			}
		},
		create: func(c ovhCall, spec attributes) (*router, *refusal) {
			x, err := routers.create(c.region, c.who, labelled(spec))
			if err != nil {
				return nil, err
			}
			return updateV2Gateway(c, x, spec)
		},
	}.serve(f)
	v2Kind[floatingIP]{
		path: "publicIp/floating", table: floatingIPs, id: func(ip *floatingIP) string { return ip.Address },
		spec: func(ovhCall, *floatingIP) attributes { return attributes{} },
		create: func(c ovhCall, spec attributes) (*floatingIP, *refusal) {
			external := c.region.networks.where(func(n *network) bool { return n.External })[0]
			return floatingIPs.create(c.region, c.who, attributes{"floating_network_id": external.ID, "description": spec.text("description")})
		},
		update: func(c ovhCall, ip *floatingIP, spec attributes) (*floatingIP, *refusal) {
			return floatingIPs.update(c.region, c.who, ip.ID, attributes{"description": spec.text("description")})
		},
	}.serve(f)
}

// updateV2Subnet gives whatever the target leaves out its default, the gateway included.
func updateV2Subnet(c ovhCall, s *subnet, spec attributes) (*subnet, *refusal) {
	body := labelled(spec)
	body["enable_dhcp"], body["dns_nameservers"], body["gateway_ip"] = true, []string{}, s.CIDR.Addr().Next()
	maps.Copy(body, renamed(spec, map[string]string{
		"dhcpEnabled": "enable_dhcp", "dnsNameservers": "dns_nameservers", "gatewayIp": "gateway_ip", "allocationPools": "allocation_pools",
	}))
	return subnets.update(c.region, c.who, s.ID, body)
}

func (c ovhCall) attachedSubnets(x *router) []string {
	return slices.Compact(each(c.showInterfaces(x), func(shown attributes) string { return shown.text("subnetId") }))
}

// updateV2Gateway detaches the subnets that the target leaves out.
func updateV2Gateway(c ovhCall, x *router, spec attributes) (*router, *refusal) {
	var target struct {
		Subnets  []named
		External struct {
			Enabled bool
			Model   string
		} `json:"externalGateway"`
	}
	_ = recast(spec, &target)
	for _, id := range c.attachedSubnets(x) {
		if !slices.Contains(target.Subnets, named{ID: id}) {
			if _, err := c.region.detach(c.who, x, id, ""); err != nil {
				return nil, err
			}
		}
	}
	return c.shape(x, target.External.Enabled, target.External.Model, labelled(spec))
}
