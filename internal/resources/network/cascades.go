package network

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// cascades are the network's subnets and shares, which Neutron deletes with it without a word.
func cascades(ctx context.Context, region *view.Region, n network) (dependents []kind.Dependent, err error) {
	// The network itself names its subnets, also those that this project cannot read.
	current, err := view.Of[network](region).GetRecent(ctx, n)
	if err != nil {
		return nil, err
	}
	for _, id := range current.SubnetIDs {
		if ref := (cloud.Ref{Kind: cloud.KindSubnet, ID: id}); !region.Noted(view.Deleted, ref) {
			dependents = append(dependents, kind.Dependent{Ref: ref, Description: describeSubnet(ctx, region, id, n)})
		}
	}
	shares, err := view.Of[cloud.Share](region).ListRecent(ctx)
	if cloud.Is(err, cloud.Unsupported) {
		return dependents, nil
	}
	for _, share := range shares {
		if share.NetworkID == n.ID && share.TargetProject.Value != "*" { // that one restates `shared` or `external`
			dependents = append(dependents, kind.Dependent{Ref: cloud.RefOf(share), Description: cloud.Label(share) + " with project " + share.TargetProject.Value})
		}
	}
	return dependents, err
}

func describeSubnet(ctx context.Context, region *view.Region, id string, n network) string {
	known := cloud.Subnet{Meta: cloud.Meta{Region: region.Name, ID: id}, NetworkID: n.ID}
	subnet, err := view.Of[cloud.Subnet](region).GetCached(cloud.Optional(ctx), known)
	if err != nil {
		return cloud.Label(known)
	}
	return cloud.Label(subnet) + ", " + subnet.CIDR.Value
}
