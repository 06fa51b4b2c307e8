package cli_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"terraform-provider-holdfast/internal/cli"
	"terraform-provider-holdfast/internal/provider"
	. "terraform-provider-holdfast/internal/testing/testbed"
)

// outcome is what a command did. These tests run it in their own process, in a folder without a
// configuration, so that no CLI is started.
type outcome struct {
	t           *testing.T
	dir         string
	exit        int
	out, errors string
}

func holdfast(t *testing.T, c *Cloud, args ...string) outcome {
	t.Helper()
	return holdfastUntil(t.Context(), t, c, args...)
}

func holdfastUntil(ctx context.Context, t *testing.T, c *Cloud, args ...string) outcome {
	t.Helper()
	var out, errors strings.Builder
	dir := t.TempDir()
	exit := cli.Run(ctx, &provider.Provider{Environ: c.Environ()}, append([]string{"-C", dir}, args...), strings.NewReader(""), &out, &errors)
	return outcome{t, dir, exit, out.String(), errors.String()}
}

func (o outcome) exits(codes ...int) outcome {
	o.t.Helper()
	if !slices.Contains(codes, o.exit) {
		o.t.Fatalf("want exit %v, got %d:\n%.3000s\n%s", codes, o.exit, o.out, o.errors)
	}
	return o
}

func (o outcome) json() (result Object) {
	o.t.Helper()
	Must(o.t, json.Unmarshal([]byte(o.out), &result))
	return result
}
