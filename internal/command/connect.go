package command

import (
	"cmp"
	"context"

	"terraform-provider-holdfast/internal/field"
	"terraform-provider-holdfast/internal/kind"
	"terraform-provider-holdfast/internal/migration"
	"terraform-provider-holdfast/internal/workdir"
)

// connect signs in as the directory's provider would: Holdfast's block, or failing that a peer's.
func (a *app) connect() (*kind.Env, error) {
	var values field.Values
	if !a.noProviderBlock {
		root, err := a.dir.Module(".")
		if err != nil {
			return nil, err
		}
		if block := cmp.Or(root.DefaultProvider("holdfast"), migration.PeerProvider(root)); block != nil {
			if values, err = a.dir.Evaluate(root, block); err != nil {
				return nil, err
			}
		}
	}
	return a.provider.Connect(values)
}

func (a *app) readState(ctx context.Context) ([]workdir.Instance, error) {
	return during(a.console, "Reading the state", func() ([]workdir.Instance, error) { return a.dir.State(ctx) })
}
