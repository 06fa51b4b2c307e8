package provider

import (
	"context"

	"terraform-provider-holdfast/internal/cloud"
)

// unconfigured stands in for the back end while the block is not known. Everything is unverified to it.
type unconfigured struct{}

var errUnconfigured = cloud.Fail(cloud.NoAnswer, "the provider block is not known yet",
	"Its credentials or region depend on a value that only apply can tell.").WithOutcome(cloud.NotSent)

func (unconfigured) Traits() cloud.Traits                            { return cloud.Traits{Name: "An unconfigured provider"} }
func (unconfigured) Stores() []cloud.AnyStore                        { return nil }
func (unconfigured) Service(cloud.Service) (cloud.ServiceAPI, bool)  { return unconfigured{}, true }
func (unconfigured) Project(context.Context, string) (string, error) { return "", errUnconfigured }
func (unconfigured) Regions(context.Context) ([]string, error)       { return nil, errUnconfigured }
func (unconfigured) Running(context.Context, string) (bool, error)   { return false, errUnconfigured }
func (unconfigured) See(context.Context, string, cloud.Ref) error    { return errUnconfigured }

func (unconfigured) Landmarks(context.Context, string) ([]cloud.Ref, error) {
	return nil, errUnconfigured
}
