#!/usr/bin/env bash
# Installs the package outside the checkout, from its tarball and from git, then tries both with no network.
set -euo pipefail
cd "$(dirname "$0")/.."

installs=$(mktemp -d)
trap 'rm -rf "$installs"' EXIT
npm pack --silent --pack-destination "$installs" > /dev/null

install() {
  mkdir "$installs/$1"
  echo '{ "private": true }' > "$installs/$1/package.json"
  npm install --prefix "$installs/$1" --no-audit --no-fund "$2"
}
install tarball "$installs"/rolepack-*.tgz
install git "git+file://$PWD"

ROLEPACK_INSTALLS=$installs bash scripts/test-hosts.sh release
