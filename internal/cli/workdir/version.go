package workdir

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hashicorp/go-version"
)

// Release is a CLI's make and version. The zero value is a current one.
type Release struct {
	OpenTofu bool
	Version  *version.Version
}

// The JSON form of `version` does not tell the two CLIs apart, and the program may have any name.
var releaseLine = regexp.MustCompile(`(?m)^(OpenTofu|Terraform) v(\S+)`)

// Release asks the CLI which it is.
func (d Dir) Release(ctx context.Context) (Release, error) {
	command := d.command(ctx, "version")
	command.Env = append(command.Environ(), "CHECKPOINT_DISABLE=1") // or Terraform asks the internet for a newer one
	output, err := d.output(command)
	if err != nil {
		return Release{}, err
	}
	if line := releaseLine.FindStringSubmatch(string(output)); line != nil {
		if number, err := version.NewVersion(line[2]); err == nil {
			return Release{OpenTofu: line[1] == "OpenTofu", Version: number}, nil
		}
	}
	return Release{}, fmt.Errorf("`%s version` gave no version; name tofu or terraform with --cli", d.Name())
}

// atLeast compares the version with the one that is given for its make.
func (r Release) atLeast(openTofu, terraform string) bool {
	least := terraform
	if r.OpenTofu {
		least = openTofu
	}
	return r.Version == nil || r.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// MovesBetweenProviders reports whether a moved block can change a resource's type.
func (r Release) MovesBetweenProviders() bool { return r.atLeast("1.10", "1.8") }

// RemovedCanDestroy reports whether a removed block takes `destroy`. Before OpenTofu 1.10 it always just forgets.
func (r Release) RemovedCanDestroy() bool { return r.atLeast("1.10", "0") }
