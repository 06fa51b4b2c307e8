package port

import (
	"context"
	"slices"

	"terraform-provider-holdfast/internal/cloud"
	"terraform-provider-holdfast/internal/engine/kind"
	"terraform-provider-holdfast/internal/engine/view"
	"terraform-provider-holdfast/internal/resources/refs"
)

// cascades are the port forwardings that Neutron deletes with the port.
func cascades(ctx context.Context, region *view.Region, p port) ([]kind.Dependent, error) {
	return refs.Dependents(ctx, region, func(f cloud.PortForwarding) (string, bool) {
		return cloud.Label(f) + ", " + f.Summary(), f.PortID.Value == p.ID
	})
}

// blockers are the trunks that the port is on.
func blockers(ctx context.Context, region *view.Region, p port) ([]string, error) {
	return kind.Blocking(ctx, region, cloud.Query{}, func(t cloud.Trunk) (string, bool) {
		return cloud.Label(t), t.PortID == p.ID || slices.ContainsFunc(t.SubPorts.Value, func(s cloud.SubPort) bool { return s.PortID == p.ID })
	})
}
