package ovh

import (
	"terraform-provider-holdfast/internal/cloud"
)

// limit is something that the API cannot do, and whether it is being asked for.
type limit struct {
	attribute string
	asked     bool
}

// refuse is the error for the first limit that is asked for.
func refuse(verb string, limits ...limit) error {
	for _, l := range limits {
		if l.asked {
			return cloud.Fail(cloud.Unsupported, "OVHcloud's API cannot "+verb+" "+l.attribute, "Leave it as it is, or out. %s", workaround).About(l.attribute)
		}
	}
	return nil
}

// refuseTags refuses extra attributes too, which every kind with tags can have.
func refuseTags(meta cloud.Meta) error {
	if !meta.Tags.Set {
		return refuse("send", limit{"extra_attributes", len(meta.Extra.Value) > 0})
	}
	return cloud.Fail(cloud.Unsupported, "OVHcloud's API has no tags", "Leave out tags and the provider's default_tags; name_prefix works. %s", workaround).About("tags")
}
