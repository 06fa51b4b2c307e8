package ovh

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// Corroborate implements [cloud.Corroborator]. The listing that backs the denial of a network or a subnet has the
// landmark in it. No answer about gateways or floating IPs does, so for them API v2 gets a veto.
func (b *Backend) Corroborate(ctx context.Context, region string, denied cloud.Ref, _ []cloud.Ref) error {
	p, err := b.place(ctx, region)
	if err != nil {
		return err
	}
	path := p.floatingIPs()
	if denied.Kind == cloud.KindRouter {
		path = p.regionsGateways()
	}
	objects, _ := briefly(ctx, b, path, v2List[v2Object](b, path)) // a plan has to work without v2
	if slices.ContainsFunc(objects, func(o v2Object) bool { return o.neutronID() == denied.ID && o.Current != nil && o.readiness() == nil }) {
		return disagreement("API v2")
	}
	return cmp.Or[error](ctx.Err(), errUnseen)
}

// denying names the object of a denial, which has it corroborated.
func denying(err error, kind cloud.Kind, id string) error {
	if !cloud.Is(err, cloud.NotFound) {
		return err
	}
	denial := *cloud.Evidence(err)
	denial.Denied = cloud.Ref{Kind: kind, ID: id}
	return &denial
}

// confirmedBy lets a 404 stand only if a second source lacks the object too. A new one is denied at random.
func confirmedBy[V any](denial error, list func() ([]V, error), isDenied func(V) bool) (none V, _ error) {
	if !cloud.Is(denial, cloud.NotFound) {
		return none, denial
	}
	listed, err := list()
	if i := slices.IndexFunc(listed, isDenied); err == nil && i >= 0 {
		return listed[i], nil
	}
	return none, cmp.Or(err, denial)
}

// confirmed is confirmedBy the store's own listing.
func confirmed[T cloud.Object](ctx context.Context, store cloud.Store[T], known T, denial error) (T, error) {
	return confirmedBy(denial, func() ([]T, error) {
		return store.List(ctx, known.Base().Region, cloud.Query{Parent: known.Parent().ID})
	}, func(other T) bool { return other.Key() == known.Key() })
}

// disagreement is evidence about one object, and not against its region.
func disagreement(where string) error {
	return cloud.Fail(cloud.NotReady, "OVHcloud's answers disagree", "The region denies the object, but %s still lists it.", where)
}
