package refs

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
)

// Dependents describes the objects that match, for [kind.Kind.Cascades]. A kind that the region lacks has none.
func Dependents[T cloud.Object](ctx context.Context, region *view.Region, describe func(T) (string, bool)) (dependents []kind.Dependent, _ error) {
	objects, err := view.Of[T](region).ListRecent(ctx)
	if cloud.Is(err, cloud.Unsupported) {
		return nil, nil
	}
	for _, object := range objects {
		if description, depends := describe(object); depends {
			dependents = append(dependents, kind.Dependent{Ref: cloud.Ref{Kind: object.Kind(), ID: object.Base().ID}, Description: description})
		}
	}
	return dependents, err
}

// Shares are the RBAC policies that Neutron deletes with an object.
func Shares[T cloud.Object](ctx context.Context, region *view.Region, object T) ([]kind.Dependent, error) {
	return Dependents(ctx, region, func(p cloud.RBACPolicy) (string, bool) {
		return DescribeShare(p, p.Parent() == cloud.RefOf(object), p.TargetProject.Value)
	})
}

// DescribeShare is for [Dependents]. The share with all projects does not count, as it restates `shared` or `external`.
func DescribeShare(share cloud.Object, matches bool, target string) (string, bool) {
	return cloud.Label(share) + " with project " + target, matches && target != "*"
}
