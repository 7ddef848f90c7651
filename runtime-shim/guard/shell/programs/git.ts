import type { Program, Programs } from "../../../../core/program.ts";
import { ACTS, FETCHES, PRINTS, REPORTS, REPORTS_ALONE } from "./common.ts";

const FORCE = "-f|--force";
const DRY: Program = { ...ACTS, flags: `${FORCE} -n|--dry-run`, dryRun: "-n" };
const REF_FILTERS =
  "--contains= --no-contains= --merged= --no-merged= --points-at= --sort= --format= -l|--list -i|--ignore-case";
const LISTS_REFS = `${REF_FILTERS.replaceAll("=", "")} --color --no-color --column --no-column`;
const HISTORY_FLAGS = "-S= -G= -n|--max-count= --grep= --author= --since= --until= -L= --output=write";

const git: Program = {
  ...REPORTS_ALONE,
  leadingFlags: `-C=cwd -c= --git-dir= --work-tree= --namespace= --config-env= -P|--no-pager -p|--paginate --bare
    --no-optional-locks --literal-pathspecs --no-replace-objects -v|--version`,
  help: "-h",
  unless: "--output --ext-diff --upload-pack --exec",
  subcommands: {
    [`status check-attr check-ignore check-mailmap check-ref-format cherry count-objects describe for-each-ref ls-files
      ls-tree merge-base name-rev rev-list rev-parse shortlog show-branch show-ref var verify-commit verify-tag
      verify-pack version patch-id show-index get-tar-commit-id stripspace`]: REPORTS,
    "diff diff-files diff-index diff-tree range-diff show blame|annotate cat-file": { ...PRINTS, flags: HISTORY_FLAGS },
    "log whatchanged": { ...REPORTS, flags: `${HISTORY_FLAGS} -p|-u|--patch` },
    grep: {
      access: "read",
      flags: "-e= -f=read -A= -B= -C=",
      operands: "text read",
      textFlags: "-e -f",
      unless: "-O --open-files-in-pager",
    },
    help: { ...REPORTS, unless: "-w --web" },
    fsck: { ...REPORTS, unless: "--lost-found" },
    "hash-object": { ...REPORTS, unless: "-w" },
    "format-patch": { ...REPORTS, needs: "--stdout", unless: "-o --output-directory" },
    apply: { ...REPORTS, needs: "--check --stat --numstat --summary", unless: "--apply --build-fake-ancestor" },
    "ls-remote": FETCHES,
    branch: {
      ...REPORTS,
      flags: `${REF_FILTERS} -a|--all -r|--remotes -v|--verbose -d|--delete -m|--move -c|--copy ${FORCE}`,
      implies: { "-D": "-d -f", "-M": "-m -f", "-C": "-c -f" },
      only: `${LISTS_REFS} -a -r -v --show-current --abbrev --no-abbrev`,
    },
    tag: {
      ...REPORTS,
      flags: `${REF_FILTERS} -d|--delete ${FORCE} -m|--message=`,
      only: `${LISTS_REFS} -n -0 -1 -2 -3 -4 -5 -6 -7 -8 -9`,
    },
    stash: {
      flags: "-m|--message= -a|--all",
      subcommands: { "list show": REPORTS, "push|save pop apply drop clear branch": ACTS },
    },
    worktree: { flags: FORCE, subcommands: { list: REPORTS, "add remove prune move": ACTS } },
    submodule: {
      ...REPORTS_ALONE,
      flags: FORCE,
      subcommands: {
        "status summary": REPORTS,
        "add update deinit sync": ACTS,
        foreach: { flags: "--recursive", runs: { joins: true } },
      },
    },
    remote: {
      ...REPORTS_ALONE,
      flags: "-v|--verbose",
      subcommands: { "get-url": REPORTS, show: FETCHES, "add remove|rm rename set-url prune update": ACTS },
    },
    reflog: { ...REPORTS, flags: "-n=", subcommands: { "show list exists": REPORTS, "expire delete drop": DRY } },
    notes: { ...REPORTS_ALONE, subcommands: { "list show": REPORTS } },
    bisect: { subcommands: { log: REPORTS, run: { runs: {} } } },
    "sparse-checkout": { subcommands: { list: REPORTS } },
    lfs: { subcommands: { "ls-files status env version": REPORTS, "push prune migrate": DRY } },
    "symbolic-ref": { ...REPORTS, only: "--short -q --quiet", maxOperands: 1 },
    config: {
      ...REPORTS,
      flags: "-f|--file=read -l|--list --type= --default=",
      only: `-f -l -z --get --get-all --get-regexp --get-urlmatch --global --local --system --worktree --show-origin
        --show-scope --name-only --type --bool --int --default --includes --all`,
      subcommands: { "get list": REPORTS, "set unset edit rename-section remove-section": ACTS },
    },
    push: {
      ...ACTS,
      flags: `${FORCE} --force-with-lease --force-if-includes -d|--delete -n|--dry-run -u|--set-upstream -o|--push-option=
        --repo= --mirror --prune --no-verify --tags --all`,
      dryRun: "-n",
    },
    clean: {
      ...REPORTS,
      flags: `${DRY.flags} -e|--exclude= -i|--interactive`,
      dryRun: "-n",
      needs: "-n",
      only: "-n -d -x -X -e -f",
    },
    commit: {
      ...ACTS,
      flags: "-m|--message= -F|--file=read -C= -c= --author= --date= -n|--no-verify -a|--all --amend --dry-run",
      dryRun: "--dry-run",
    },
    "merge pull am cherry-pick revert": { ...ACTS, flags: "-m= -X= -s= --no-verify --abort" },
    rebase: { ...ACTS, flags: "-x|--exec=script --onto= --no-verify --abort" },
    reset: { ...ACTS, flags: "--hard --merge --keep --soft --mixed" },
    checkout: {
      ...ACTS,
      flags: `${FORCE} -b= -B= --orphan= -t|--track -p|--patch --pathspec-from-file=`,
    },
    switch: { ...ACTS, flags: "-f|--force|--discard-changes -c|--create= -C|--force-create=" },
    restore: { ...ACTS, flags: "-s|--source= -S|--staged -W|--worktree -p|--patch" },
    "rm mv add|stage prune": { ...DRY, access: "read", needs: "-n", only: "-n -f -r -v -A -u --all --cached" },
    fetch: { ...FETCHES, needs: "--dry-run", only: "--dry-run --all --prune -v" },
    "checkout-index read-tree": { ...ACTS, flags: `${FORCE} --reset` },
    "update-ref": { ...ACTS, flags: "-d|--delete -m=" },
    gc: { ...ACTS, flags: "--prune" },
    clone: { flags: "-b|--branch= --depth= -o|--origin= -c|--config= --filter= -j|--jobs=", operands: "url text" },
    subtree: { flags: "-P|--prefix=", subcommands: { "push pull add split": ACTS } },
    "filter-branch filter-repo": { ...ACTS, dryRun: "--dry-run --analyze" },
    credential: { subcommands: { fill: ACTS } },
    bundle: { subcommands: { "verify list-heads": REPORTS } },
    rerere: { subcommands: { "status diff remaining": REPORTS } },
    "interpret-trailers": { ...PRINTS, only: "--parse --only-trailers --unfold" },
    "init archive repack replace update-index send-email difftool mergetool maintenance": ACTS,
  },
};

export function gitPrograms(): Programs {
  return { git };
}
