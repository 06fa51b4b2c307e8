package hold

import (
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/guard/protocol"
)

const (
	serverType = "openstack_compute_instance_v2"
	// missingImage becomes a server's image_name at any 404 from Glance. The provider then plans to rebuild it.
	missingImage = "Image not found"
)

// alsoReads are the further services that the provider consults for the call's resource.
func alsoReads(call *protocol.Call) []cloud.Service {
	switch {
	case call.TypeName != serverType || call.Operation == protocol.Lookup:
		return nil
	case cloud.IsUUID(text(call.Prior, "image_id")): // which a server that boots from a volume lacks
		return []cloud.Service{cloud.ServiceImage, cloud.ServiceNetwork}
	}
	return []cloud.Service{cloud.ServiceNetwork}
}

// checkImage gives a doubt if a server has lost its image to a Glance that is down, empty or another region's.
// Clouds retire images all the time and no object leaves the state, so other images are evidence enough.
func (d *decision) checkImage(result cty.Value) *doubt {
	if d.call.TypeName != serverType || len(d.targets) == 0 || text(result, "image_name") != missingImage || text(d.call.Prior, "image_name") == missingImage {
		return nil
	}
	glance := d.siteIn(d.targets[0].site.session, d.targets[0].site.Region, cloud.ServiceImage)
	switch err := glance.See(d.ctx, cloud.Ref{Kind: cloud.KindImage, ID: text(result, "image_id")}); {
	case err == nil:
		return glance.doubt(errShownToUs)
	case cloud.Is(err, cloud.NoAnswer):
		return glance.doubt(err)
	}
	others, _ := glance.Landmarks(d.ctx) // without an answer there are none
	if len(others) == 0 || glance.See(d.ctx, others[0]) != nil || glance.ShownElsewhere(d.ctx, others[0]) {
		return glance.doubt(cloud.Fail(cloud.NoAnswer, "it does not show this region's images",
			"It denies the server's image, and shows no other that is this region's alone, as an empty or misrouted database would."))
	}
	return nil
}
