package ovh

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
)

// checkService fails unless the project and the region say that they are well, and the region does not say
// otherwise of the service. OVHcloud does not publish the names in that list, so one that is missing is no fault.
func (b *Backend) checkService(ctx context.Context, region, name string) error {
	p, err := b.place(ctx, region)
	if err != nil {
		return err
	}
	if err := b.checkProject(ctx, p.projectID); err != nil {
		return err
	}
	listed, err := get[[]string](ctx, b, p.project("region"))
	if err != nil {
		return unproven(err)
	}
	if !slices.Contains(listed, p.regionName) {
		return cloud.Fail(cloud.NoAnswer, "it is not in the project's region list", "OVHcloud lists only %v.", listed)
	}
	status, err := get[wireRegion](ctx, b, p.region())
	if err != nil {
		return unproven(err)
	}
	if status.Status != up {
		return cloud.Fail(cloud.NoAnswer, "OVHcloud reports it as not up", "The region's status is %q.", status.Status)
	}
	for _, service := range status.Services {
		if service.Name == name && service.Status != up {
			return cloud.Fail(cloud.NoAnswer, "OVHcloud reports it as not up", "The status of the region's %s service is %q.", name, service.Status)
		}
	}
	return nil
}
