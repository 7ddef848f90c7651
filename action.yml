name: rolepack
description: Lint a rolepack team, check that its build is current, and prove it on the hosts that are installed.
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
runs:
  using: composite
  steps:
    - name: Build rolepack
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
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
