#!/usr/bin/env bash
# Generates docs/ from templates/, examples/ and the provider's schema.
# The schema comes from Terraform, as OpenTofu's has no identities or list resources.
set -euo pipefail

cd "$(dirname "$0")/.."
terraform=$(scripts/tool.sh terraform)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

go build -o "$scratch/terraform-provider-holdfast" .
printf 'provider_installation {\n  dev_overrides { "holdfast/holdfast" = "%s" }\n}\n' "$scratch" >"$scratch/cli.tfrc"
printf 'terraform {\n  required_providers {\n    holdfast = { source = "holdfast/holdfast" }\n  }\n}\n' >"$scratch/main.tf"
CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=$scratch/cli.tfrc "$terraform" -chdir="$scratch" providers schema -json |
  sed 's|"registry.terraform.io/holdfast/holdfast"|"holdfast"|' >"$scratch/schema.json"
go tool -modfile=tools/go.mod tfplugindocs generate --provider-name holdfast --rendered-provider-name Holdfast \
  --providers-schema "$scratch/schema.json" >/dev/null
