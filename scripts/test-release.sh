#!/usr/bin/env bash
# Installs the package outside the checkout, from its tarball and with the README's lines, then tries each with no network.
set -euo pipefail
cd "$(dirname "$0")/.."

MANAGERS="npm11@npm:npm@11.19.1 npm12@npm:npm@12.2.3 pnpm@12.31.0"

installs=$(mktemp -d)
trap 'rm -rf "$installs"' EXIT
npm pack --silent --pack-destination "$installs" > /dev/null
# With nothing installed yet this tests nothing. It fetches the hosts, and the Node that the newer package managers need.
bash scripts/test-hosts.sh release > /dev/null

in_new_project() {
  mkdir "$installs/$1"
  echo '{ "private": true }' > "$installs/$1/package.json"
  (cd "$installs/$1" && "${@:2}")
}

# Runs the README's line for a package manager with the given program.
as_in_readme() {
  local project=$1 manager=$2 program=$3 words
  read -ra words <<< "$(grep -m1 -oP "^(# or: )?$manager \K.*/path/to/rolepack" README.md)"
  PATH="$PWD/.hosts/node24/bin:$PATH" in_new_project "$project" "$program" "${words[@]//\/path\/to\/rolepack/$PWD}"
}

export npm_config_audit=false npm_config_fund=false
in_new_project tarball npm install "$installs"/rolepack-*.tgz
# shellcheck disable=SC2086
PATH="$PWD/.hosts/node24/bin:$PATH" in_new_project managers npm install $MANAGERS
managers=$installs/managers/node_modules
as_in_readme npm11 npm "$managers/npm11/bin/npm-cli.js"
as_in_readme npm12 npm "$managers/npm12/bin/npm-cli.js"
as_in_readme pnpm pnpm "$managers/.bin/pnpm"

ROLEPACK_INSTALLS=$installs bash scripts/test-hosts.sh release
