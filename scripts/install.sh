#!/usr/bin/env bash
# Puts a provider binary where a plain `tofu init` or `terraform init` finds it, and on the PATH as `holdfast`.
#
#   install.sh [BINARY]    by default the one beside this script, as in a release archive
#
# BINDIR (default ~/.local/bin) is where the command goes, with the links holdfast-tofu and holdfast-terraform,
# which run those CLIs under `holdfast guard`.
set -euo pipefail

binary=${1:-$(echo "$(dirname "$0")"/terraform-provider-holdfast_v*)}
[[ -x $binary ]] || { echo "$binary is not a provider binary; give its path" >&2; exit 1; }
read -r _ _ version platform < <("$binary" --version)
bindir=${BINDIR:-$HOME/.local/bin}

# `init` passes over a pre-release unless it is asked for by name, so a snapshot goes in as its release.
version=${version%%-*}
for registry in registry.opentofu.org registry.terraform.io; do
  folder=$HOME/.terraform.d/plugins/$registry/holdfast/holdfast/$version/$platform
  mkdir -p "$folder"
  install -m 755 "$binary" "$folder/terraform-provider-holdfast_v$version"
done
mkdir -p "$bindir"
install -m 755 "$binary" "$bindir/holdfast"
for cli in tofu terraform; do
  ln -sfn holdfast "$bindir/holdfast-$cli"
done

echo "Installed holdfast/holdfast $version in ~/.terraform.d/plugins, and holdfast, holdfast-tofu and holdfast-terraform in $bindir."
[[ :$PATH: == *:$bindir:* ]] || echo "Add $bindir to your PATH to run it."
