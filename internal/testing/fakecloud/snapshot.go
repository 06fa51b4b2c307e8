package fakecloud

import (
	"cmp"
	"encoding/json"
)

// snapshot is the model in a fixture. Each region has its rows by the name of their type.
type snapshot[Rows any] struct {
	Projects *map[string]string
	Regions  map[string]map[string]Rows
	Without  []string
}

// formerNames are those of the rows in the fixture of release 0.1.0.
var formerNames = map[string]string{
	"Networks": "network", "Subnets": "subnet", "Ports": "port", "Routers": "router",
	"FloatingIPs": "floatingIP", "Shares": "share", "Groups": "group", "Rules": "rule",
}

// MarshalJSON saves the projects and their objects.
func (c *Cloud) MarshalJSON() ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	saved := snapshot[anyRows]{&c.projects, map[string]map[string]anyRows{}, c.options.Without}
	for name, r := range c.regions {
		saved.Regions[name] = r.rows
	}
	return json.Marshal(saved)
}

// UnmarshalJSON restores them into a cloud with the same regions.
func (c *Cloud) UnmarshalJSON(data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The cloud of release 0.1.0 had no DNS, and its fixture does not say so.
	saved := snapshot[json.RawMessage]{Projects: &c.projects, Without: []string{"dns-integration"}}
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	for name, tables := range saved.Regions {
		c.regions[name].setWithout(saved.Without)
		for table, rows := range tables {
			if err := c.regions[name].rows[cmp.Or(formerNames[table], table)].restore(rows); err != nil {
				return err
			}
		}
	}
	return nil
}
