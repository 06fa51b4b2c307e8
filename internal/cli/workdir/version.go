package workdir

import (
	"context"
	"encoding/json"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
)

// Version is the CLI's.
func (d Dir) Version(ctx context.Context) (string, error) {
	command := d.command(ctx, "version", "-json")
	command.Env = append(command.Environ(), "CHECKPOINT_DISABLE=1") // or Terraform asks the internet for a newer one
	output, err := d.output(command)
	var answer tfjson.VersionOutput
	if err == nil && (json.Unmarshal(output, &answer) != nil || answer.Version == "") {
		err = fmt.Errorf("`%s version -json` gave no version; name tofu or terraform with --cli", d.Name())
	}
	return answer.Version, err
}
