package cloud

import "context"

// Service is one of a region's APIs, by its type in Keystone's catalog. Each has its own database and
// its own outages, so none speaks for another.
type Service string

// The services that Holdfast can ask.
const (
	ServiceNetwork      Service = "network"
	ServiceCompute      Service = "compute"
	ServiceVolume       Service = "block-storage"
	ServiceImage        Service = "image"
	ServiceLoadBalancer Service = "load-balancer"
	ServiceDNS          Service = "dns"
	ServiceKubernetes   Service = "container-infra"
)

// ServiceAPI gives evidence about one service, in any region.
type ServiceAPI interface {
	// Landmarks are long-lived objects in the service's database, the strongest first. There may be none.
	// A service that cannot show that it serves the project gives an error.
	Landmarks(ctx context.Context, region string) ([]Ref, error)
	// See returns nil if the service shows the object right now.
	See(ctx context.Context, region string, object Ref) error
}

// Extension is an optional part of a service, by its alias in the service's own list.
type Extension string

// Extensible is a service whose extensions differ from cloud to cloud.
type Extensible interface {
	// Require returns an [Unsupported] error if the region lacks the extension.
	Require(ctx context.Context, region string, extension Extension) error
}

// Corroborator is a service that has other ways to ask for an object than by its URL.
type Corroborator interface {
	// Corroborate returns [NotFound] if those deny it too, and nil if one of them shows it.
	Corroborate(ctx context.Context, region string, denied Ref, landmarks []Ref) error
}

// Comparer is a service that can be asked for an object and for a relative of it in one request.
type Comparer interface {
	// SeeBeside returns nil if one answer shows both, and [NotFound] if it shows the relative alone.
	SeeBeside(ctx context.Context, region string, object, relative Ref) error
}
