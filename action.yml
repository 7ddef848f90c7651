name: rolepack
description: Check that a pull request was reviewed, lint a rolepack team, check that its build is current, and prove it on the hosts that are installed.
inputs:
  directory:
    description: The folder that holds the rolepack config.
    default: "."
  strict:
    description: Fail on lint warnings too.
    default: "false"
  verify:
    description: Targets to verify, with commas between them. Their hosts must be on PATH, and a pending receipt fails.
    default: ""
  receipts:
    description: >-
      On a pull request, require a verified receipt for every changed file. With `auto`, that is done once the project
      has committed a task's receipt. It needs the history, so check out with `fetch-depth: 0`.
    default: auto
  ignore:
    description: Globs of files that need no receipt, one on each line.
    default: ""
runs:
  using: composite
  steps:
    - name: Build rolepack
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
    - name: Check the pull request
      if: github.event.pull_request && inputs.receipts != 'false'
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        BASE: origin/${{ github.base_ref }}
        RECEIPTS: ${{ inputs.receipts }}
        IGNORE: ${{ inputs.ignore }}
      run: |
        if [ "$RECEIPTS" = auto ] && [ ! -d .rolepack/receipts/tasks ] && ! git cat-file -e "$BASE:./.rolepack/receipts/tasks" 2> /dev/null; then
          echo "No receipt has been committed yet, so the changed files were not checked." | tee -a "$GITHUB_STEP_SUMMARY"
          exit 0
        fi
        ignored=()
        while read -r glob; do [ -z "$glob" ] || ignored+=(--ignore "$glob"); done <<< "$IGNORE"
        node "$GITHUB_ACTION_PATH/dist/rolepack.cjs" receipt --check --base "$BASE" --markdown "${ignored[@]}" 2>&1 | tee -a "$GITHUB_STEP_SUMMARY"
    - name: Check the team
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        STRICT: ${{ inputs.strict }}
        VERIFY: ${{ inputs.verify }}
      run: |
        rolepack() { node "$GITHUB_ACTION_PATH/dist/rolepack.cjs" "$@"; }
        if [ "$STRICT" = true ]; then rolepack lint --format github --strict; else rolepack lint --format github; fi
        rolepack build --check
        if [ -n "$VERIFY" ]; then rolepack verify --strict --target "$VERIFY"; fi
