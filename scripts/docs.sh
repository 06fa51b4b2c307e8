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

# The command reference is each command's own help.
holdfast=$scratch/terraform-provider-holdfast
{
  printf -- '---\npage_title: "Command reference"\n---\n\n# Command reference\n\n```text\n%s\n```\n' "$("$holdfast" help)"
  for command in $("$holdfast" __complete '' 2>/dev/null | grep -vE '^(:|help|completion)' | cut -f1); do
    printf '\n## holdfast %s\n\n```text\n%s\n```\n' "$command" "$("$holdfast" help "$command" | sed '/^Global Flags:/,$d')"
  done
} >docs/guides/commands.md
