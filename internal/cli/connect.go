package cli

import (
	"context"

	"terraform-provider-holdfast/internal/cli/migrate"
	"terraform-provider-holdfast/internal/cli/workdir"
	"terraform-provider-holdfast/internal/engine/field"
	"terraform-provider-holdfast/internal/engine/kind"
)

// connect signs in as the directory's provider would: Holdfast's block, or failing that a peer's.
func (a *app) connect(planned workdir.Variables) (*kind.Env, error) {
	if a.noProviderBlock {
		return a.provider.Connect(nil)
	}
	root, err := a.dir.Module(".")
	if err != nil {
		return nil, err
	}
	block, relevant := root.DefaultProvider("holdfast"), []string{"holdfast"}
	if block == nil {
		block, relevant = migrate.PeerProvider(root), append(relevant, migrate.Peers...)
	}
	var values field.Values
	if err = a.dir.CheckProviders(root, relevant...); err == nil && block != nil {
		values, err = a.dir.Evaluate(root, block, planned)
	}
	if err != nil {
		return nil, err
	}
	return a.provider.Connect(values)
}

func (a *app) readState(ctx context.Context) ([]workdir.Instance, error) {
	return during(a.console, "Reading the state", func() ([]workdir.Instance, error) { return a.dir.State(ctx) })
}
