package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// frameworkServer has the calls that the protocol keeps optional, which a wrapper must not hide.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}

// unlogged makes the calls that come once per resource without the SDK's loggers. The framework keeps each
// call's context until the process ends, and with the loggers in it that is some 60 kB a resource.
type unlogged struct{ frameworkServer }

func withoutLoggers[Request, Response any](ctx context.Context, call func(context.Context, Request) (Response, error), request Request) (Response, error) {
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return call(bare, request)
}

func (u unlogged) ValidateResourceConfig(ctx context.Context, r *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ValidateResourceConfig, r)
}

func (u unlogged) UpgradeResourceState(ctx context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.UpgradeResourceState, r)
}

func (u unlogged) UpgradeResourceIdentity(ctx context.Context, r *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.UpgradeResourceIdentity, r)
}

func (u unlogged) ReadResource(ctx context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ReadResource, r)
}

func (u unlogged) PlanResourceChange(ctx context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.PlanResourceChange, r)
}

func (u unlogged) ApplyResourceChange(ctx context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ApplyResourceChange, r)
}

func (u unlogged) ImportResourceState(ctx context.Context, r *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ImportResourceState, r)
}

func (u unlogged) ValidateDataResourceConfig(ctx context.Context, r *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ValidateDataResourceConfig, r)
}

func (u unlogged) ReadDataSource(ctx context.Context, r *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return withoutLoggers(ctx, u.frameworkServer.ReadDataSource, r)
}
