package fakecloud

func (c ovhCall) showFloatingIP(f *floatingIP) attributes {
	shown := attributes{"id": f.ID, "ip": f.Address, "networkId": f.NetworkID, "region": c.region.name, "status": c.status("down", "error"), "associatedEntity": nil}
	if f.PortID != "" {
		shown["status"], shown["associatedEntity"] = c.status("active", "error"), attributes{"id": f.PortID, "ip": f.FixedIP, "gatewayId": f.RouterID, "type": "instance"}
	}
	return shown
}

func (f ovhFace) floatingIPRoutes() {
	f.handle("GET R/floatingip", func(c ovhCall) (any, *refusal) { return each(floatingIPs.all(c.region, c.who), c.showFloatingIP), nil })
	f.handle("GET R/floatingip/{id}", func(c ovhCall) (any, *refusal) {
		id := c.PathValue("id")
		if _, deleted := c.ovh.countdowns[id]; deleted && !c.countDown(id) {
			delete(c.region.floatingIPs, id)
		}
		ip, err := floatingIPs.find(c.region, c.who, id)
		if err != nil {
			return nil, err
		}
		return c.showFloatingIP(ip), nil
	})
	f.handle("DELETE R/floatingip/{id}", func(c ovhCall) (any, *refusal) {
		ip, err := floatingIPs.find(c.region, c.who, c.PathValue("id"))
		_, lingers := c.ovh.countdowns[c.PathValue("id")]
		switch {
		case err != nil || lingers:
			return nil, err
		case ip.PortID != "": // it takes a second DELETE
			return detachFloatingIP(c)
		case c.ovh.quirks.Lingering == 0:
			return nil, floatingIPs.delete(c.region, c.who, ip.ID)
		}
		c.ovh.countdowns[ip.ID] = c.ovh.quirks.Lingering
		return nil, nil
	})
	f.handle("POST R/floatingip/{id}/detach", detachFloatingIP)
}

func detachFloatingIP(c ovhCall) (any, *refusal) {
	_, err := floatingIPs.update(c.region, c.who, c.PathValue("id"), attributes{"port_id": nil})
	return nil, err
}
