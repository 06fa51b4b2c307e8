package fakecloud

import (
	"net/http"
	"strings"
)

// SetLocalZone makes a region a Local Zone, which has no vRack, gateways or floating IPs.
func (c *Cloud) SetLocalZone(region string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ovh.localZones[region] = true
}

// AddPublicNetwork gives a region a public network beside Ext-Net, as some of OVHcloud's have, and returns its ID.
func (c *Cloud) AddPublicNetwork(region, name string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, _ := networks.create(c.regions[region], caller{project: c.projects["admin"], admin: true}, attributes{"name": name, "router:external": true})
	return n.ID
}

// extNet is where the API puts every gateway and floating IP. It takes no choice of network.
func (c ovhCall) extNet() *network {
	return c.region.networks.where(func(n *network) bool { return n.External && n.Name == "Ext-Net" })[0]
}

func (c ovhCall) regionType() string {
	if c.ovh.localZones[c.region.name] {
		return "localzone"
	}
	return "region"
}

// lacksFeature refuses what a Local Zone does not have. Only the text for floating IPs has been reported.
func (c ovhCall) lacksFeature() *refusal {
	switch {
	case c.region == nil || !c.ovh.localZones[c.region.name]:
		return nil
	case strings.Contains(c.Pattern, "/floating"):
		return refuse(http.StatusBadRequest, "", "invalid: floating ip feature is not available on region %s", c.region.name)
	case strings.Contains(c.Pattern, "/gateway"):
		return refuse(http.StatusNotFound, "", "The resource could not be found")
	}
	return nil
}
