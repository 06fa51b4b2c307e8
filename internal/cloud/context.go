package cloud

import "context"

type ownConnection struct{}

// OnOwnConnection makes each request use a connection that no later one shares, so that a load balancer
// chooses a back end anew.
func OnOwnConnection(ctx context.Context) context.Context {
	return context.WithValue(ctx, ownConnection{}, true)
}

// WantsOwnConnection reports whether ctx comes from [OnOwnConnection].
func WantsOwnConnection(ctx context.Context) bool { return ctx.Value(ownConnection{}) != nil }

type optional struct{}

// Optional marks reads that the caller can do without. Their failure does not count against the service.
func Optional(ctx context.Context) context.Context { return context.WithValue(ctx, optional{}, true) }

// IsOptional reports whether ctx comes from [Optional].
func IsOptional(ctx context.Context) bool { return ctx.Value(optional{}) != nil }
