#!/usr/bin/env bash
# Drives the hosts in .hosts/ in a network namespace that has only loopback. The arguments go to Vitest.
set -euo pipefail
cd "$(dirname "$0")/.."

# A user needs capabilities to bring loopback up, and must drop them again, or bubblewrap refuses to start.
as_user=()
[ "$(id -u)" = 0 ] || as_user=(--map-current-user --keep-caps)
PATH="$PATH:/usr/sbin:/sbin" ROLEPACK_HOST_TESTS=1 exec unshare --net "${as_user[@]}" \
  bash -c 'ip link set lo up && exec setpriv --inh-caps=-all --ambient-caps=-all node_modules/.bin/vitest run "$@"' -- "$@"
