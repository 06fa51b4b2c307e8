#!/usr/bin/env bash
# Runs a command with real Keystone and Neutron, which it starts and stops.
# With STACK_SERVICES=1 it starts Nova, Glance and Octavia too.
# If HOLDFAST_TEST_STACK_PORT is set, the stack on that port is used instead.
set -euo pipefail

[[ -z ${HOLDFAST_TEST_STACK_PORT:-} ]] || exec "$@"
stack=$(dirname "$0")/stack.sh
if [[ ! -x /usr/bin/keystone-manage ]]; then
  echo "Keystone and Neutron are not installed. On Debian 12, run: sudo $stack install" >&2
  exit 1
fi
services=$(dirname "$0")/services.sh
if [[ -n ${STACK_SERVICES:-} && ! -d /usr/lib/python3/dist-packages/octavia ]]; then
  echo "Nova, Glance and Octavia are not installed. On Debian 12, run: sudo $services install" >&2
  exit 1
fi
dir=$(mktemp -d)
trap '"$stack" down "$dir"; rm -rf "$dir"' EXIT
export STACK_PORT=${STACK_PORT:-15000}
echo "Starting Keystone and two Neutrons on ports $STACK_PORT and up." >&2
"$stack" up "$dir" >/dev/null
if [[ -n ${STACK_SERVICES:-} ]]; then
  echo "Starting Nova, Glance and Octavia." >&2
  "$services" up "$dir" >/dev/null
fi
HOLDFAST_TEST_STACK_PORT=$STACK_PORT "$@"
