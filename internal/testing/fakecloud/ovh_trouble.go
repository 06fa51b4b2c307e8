package fakecloud

// Outage is how a region's trouble shows in OVHcloud's API. The real answers are not known, so each is a
// switch. Routes that fail outright are the fault proxy's job.
type Outage struct {
	// Unlisted drops the region from the project's list.
	Unlisted bool
	// Status and NetworkStatus replace UP for the region and its network service.
	Status, NetworkStatus string
	// Hidden answers 404 for the region's objects, and Listing, such as [] or null, for its listings.
	Hidden  bool
	Listing string
	// OutOfVRack drops the region from the global listings.
	OutOfVRack bool
	// V2 is what API v2 does: "maintenance", "404", "unknown" or "absent".
	V2 string
}

// Quirks are odd things that a healthy API does.
type Quirks struct {
	// NewDenials is how many reads of a new network answer 404.
	NewDenials int
	// Polls is how many polls an operation stays in progress for.
	Polls int
	// SubOperations gives the new object's ID in a sub-operation only.
	SubOperations bool
	// TwoInterfaces shows a second interface on each of a gateway's subnets.
	TwoInterfaces bool
	// Lingering is how many reads a deleted floating IP still shows for.
	Lingering int
}

// SetOutage starts a region's outage, or with the zero value ends it.
func (c *Cloud) SetOutage(region string, outage Outage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ovh.outages[region] = outage
}

// SetQuirks replaces the quirks.
func (c *Cloud) SetQuirks(quirks Quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ovh.quirks = quirks
}

// countDown reports whether a quirk still holds for an object, and uses one read of it up.
func (c ovhCall) countDown(id string) bool {
	c.ovh.countdowns[id]--
	return c.ovh.countdowns[id] >= 0
}
