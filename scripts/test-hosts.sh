#!/usr/bin/env bash
# Installs the pinned hosts into .hosts/, then runs the tests that drive them.
set -euo pipefail
cd "$(dirname "$0")/.."

HOSTS="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 opencode-ai@1.19.5 @google/gemini-cli@0.72.0 @github/copilot@1.0.102"
OPENCLAW=openclaw@2026.9.6
QWEN=@qwen-code/qwen-code@0.24.4
NEWER_NODE=24.16.0

install() {
  local folder=$1
  shift
  mkdir -p "$folder"
  echo '{ "private": true }' > "$folder/package.json"
  npm install --prefix "$folder" --ignore-scripts --no-package-lock --no-audit --no-fund "$@"
}

# For a host that needs a newer Node.
launcher() {
  printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$node24" "$PWD/.hosts/$2" > ".hosts/node_modules/.bin/$1"
  chmod +x ".hosts/node_modules/.bin/$1"
}

if [ "$(cat .hosts/pins 2>/dev/null)" != "$HOSTS $OPENCLAW $QWEN $NEWER_NODE" ]; then
  # shellcheck disable=SC2086
  install .hosts $HOSTS
  # These put the native binaries in place. They are what the packages' own install scripts run.
  node .hosts/node_modules/@anthropic-ai/claude-code/install.cjs
  node .hosts/node_modules/opencode-ai/postinstall.mjs

  node24=$(command -v node)
  if [ "$(node -p 'process.versions.node.split(".")[0]')" != 24 ]; then
    node24=$PWD/.hosts/node24/bin/node
    [ -x "$node24" ] || micromamba create -y -q -p "$PWD/.hosts/node24" -c conda-forge "nodejs=$NEWER_NODE"
  fi
  PATH="$(dirname "$node24"):$PATH" install .hosts/openclaw "$OPENCLAW"
  (cd .hosts/openclaw/node_modules/openclaw && "$node24" scripts/postinstall-bundled-plugins.mjs)
  launcher openclaw openclaw/node_modules/openclaw/openclaw.mjs
  PATH="$(dirname "$node24"):$PATH" install .hosts/qwen "$QWEN"
  launcher qwen qwen/node_modules/@qwen-code/qwen-code/cli-entry.js
  echo "$HOSTS $OPENCLAW $QWEN $NEWER_NODE" > .hosts/pins
fi

[ -x .hosts/temporal/bin/temporal ] || micromamba create -y -q -p "$PWD/.hosts/temporal" -c conda-forge temporalio-cli
[ -x .hosts/powershell/bin/pwsh ] || micromamba create -y -q -p "$PWD/.hosts/powershell" -c conda-forge powershell=7.6

exec bash scripts/run-host-tests.sh "$@"
