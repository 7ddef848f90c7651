#!/usr/bin/env bash
# Installs the pinned hosts into .hosts/, then drives them in a network namespace that has only loopback.
set -euo pipefail
cd "$(dirname "$0")/.."

CLAUDE_CODE=2.1.358

mkdir -p .hosts
export PATH="$PWD/.hosts/node_modules/.bin:$PATH:/usr/sbin:/sbin"
if ! grep -qs "\"version\": \"$CLAUDE_CODE\"" .hosts/node_modules/@anthropic-ai/claude-code/package.json; then
  echo '{ "private": true }' > .hosts/package.json
  npm install --prefix .hosts --ignore-scripts --no-package-lock "@anthropic-ai/claude-code@$CLAUDE_CODE"
fi
# Puts the native binary in place. It is what the package's own install script runs.
node .hosts/node_modules/@anthropic-ai/claude-code/install.cjs

as_user=()
[ "$(id -u)" = 0 ] || as_user=(--map-current-user --keep-caps)
ROLEPACK_HOST_TESTS=1 exec unshare --net "${as_user[@]}" \
  bash -c 'ip link set lo up && exec node_modules/.bin/vitest run "$@"' -- "$@"
