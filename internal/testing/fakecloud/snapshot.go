package fakecloud

import "encoding/json"

// snapshot is the model in a fixture.
type snapshot struct {
	Projects *map[string]string
	Regions  map[string]regionSnapshot
}

type regionSnapshot struct {
	Networks    rows[network]
	Subnets     rows[subnet]
	Ports       rows[port]
	Routers     rows[router]
	FloatingIPs rows[floatingIP]
	Shares      rows[share]
	Groups      rows[group]
	Rules       rows[rule]
}

// MarshalJSON saves the projects and their objects.
func (c *Cloud) MarshalJSON() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	saved := snapshot{&c.projects, map[string]regionSnapshot{}}
	for name, r := range c.regions {
		saved.Regions[name] = regionSnapshot{r.networks, r.subnets, r.ports, r.routers, r.floatingIPs, r.shares, r.groups, r.rules}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON restores them into a cloud with the same regions.
func (c *Cloud) UnmarshalJSON(data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	saved := snapshot{Projects: &c.projects}
	err := json.Unmarshal(data, &saved)
	for name, s := range saved.Regions {
		r := c.regions[name]
		r.networks, r.subnets, r.ports, r.routers = s.Networks, s.Subnets, s.Ports, s.Routers
		r.floatingIPs, r.shares, r.groups, r.rules = s.FloatingIPs, s.Shares, s.Groups, s.Rules
	}
	return err
}
