/** Package managers, build tools, and the checkers of each language. */
import type { Program, Programs } from "../../../../core/program.ts";
import { ACTS, FETCHES, LAUNCHES, REPORTS, REPORTS_ALONE } from "./common.ts";

const DRY: Program = { ...ACTS, dryRun: "--dry-run" };
const SETTINGS: Program = { subcommands: { "get list|ls": REPORTS, "set delete": ACTS } };
const EXEC: Program = { flags: "-p|--package= -c|--call=script", runs: { sameAccess: true } };
/** The script's name stands where a subcommand would. */
const RUN_SCRIPT: Program = { ...REPORTS_ALONE, subcommands: {} };

const NODE_SUBCOMMANDS: Programs = {
  "ls|list|ll|la explain|why root prefix bin query help licenses fund": REPORTS,
  "view|info|show|v search outdated ping whoami": FETCHES,
  audit: { ...FETCHES, maxOperands: 0, unless: "--fix" },
  config: SETTINGS,
  pkg: SETTINGS,
  version: { ...REPORTS_ALONE, only: "--json" },
  pack: { ...REPORTS, needs: "--dry-run" },
  "publish unpublish deprecate": DRY,
  "dist-tag owner access token": { subcommands: { "ls|list": FETCHES, "add rm|remove set revoke grant create": ACTS } },
  "install|i|add ci uninstall|remove|rm|un update|up|upgrade link init create prune rebuild dedupe cache login": ACTS,
  "test|t|tst start stop restart": ACTS,
  "run|run-script|rum|urn": RUN_SCRIPT,
  "exec|x": EXEC,
  dlx: { ...EXEC, runs: {} },
};
const NODE_FLAGS = `--prefix|--cwd|--dir|-C=cwd --filter|-F= --registry= --tag= --otp= --access= --loglevel= --userconfig=
  -g|--global -s|--silent --json --if-present -r|--recursive -v|--version`;

const PIP: Programs = {
  "list show freeze check inspect debug help tree": REPORTS,
  index: FETCHES,
  config: SETTINGS,
  cache: { subcommands: { "dir info list": REPORTS } },
  "install uninstall download wheel": DRY,
};
const PYTHON_PROJECT: Programs = {
  "show list check about info graph": REPORTS,
  env: { subcommands: { "info list show": REPORTS, remove: ACTS } },
  "publish|upload": DRY,
  "install add remove build lock update": ACTS,
  run: { runs: { sameAccess: true } },
};

function checker(rest: Program): Program {
  return { ...REPORTS, ...rest };
}

export function languagePrograms(): Programs {
  return {
    npm: { flags: `${NODE_FLAGS} -w|--workspace=`, help: "-h", abbreviates: true, subcommands: NODE_SUBCOMMANDS },
    pnpm: {
      flags: NODE_FLAGS,
      help: "-h",
      subcommands: { ...NODE_SUBCOMMANDS, store: { subcommands: { "path status": REPORTS } } },
    },
    "yarn|yarnpkg": {
      flags: NODE_FLAGS,
      help: "-h",
      subcommands: {
        ...NODE_SUBCOMMANDS,
        version: ACTS,
        npm: { subcommands: { "info audit whoami": FETCHES, publish: DRY } },
        workspace: { runs: { skip: 1 } },
        workspaces: { subcommands: { "list info": REPORTS, foreach: LAUNCHES } },
      },
    },
    bun: {
      flags: `${NODE_FLAGS} -e|--eval=`,
      subcommands: { ...NODE_SUBCOMMANDS, pm: { subcommands: { "ls bin": REPORTS } } },
    },
    deno: {
      subcommands: {
        "info check doc": checker({ unless: "--html --output" }),
        publish: DRY,
        "run task eval test": ACTS,
      },
    },
    "npm-run-all|run-s|run-p": ACTS,
    "lerna changeset jsr vsce ovsx": { subcommands: { "publish unpublish": DRY, "list|ls status": REPORTS } },
    "semantic-release release-it np": { ...ACTS, flags: "-d|--dry-run|--preview", dryRun: "-d" },
    goreleaser: { subcommands: { release: { dryRun: "--snapshot" }, check: REPORTS } },
    tsc: checker({
      singleDash: true,
      flags: "-v|--version",
      needs: "--noEmit --showConfig --listFilesOnly",
      unless: "-b --build --init --generateTrace",
    }),
    "eslint stylelint oxlint markdownlint": checker({
      unless: "--fix -o --output-file --output --cache --init --suppress-all",
    }),
    prettier: checker({ flags: "-w|--write", unless: "-w --cache", operands: "read", inPlace: "-w" }),
    biome: { unless: "--write --fix --apply --apply-unsafe", subcommands: { "check lint ci format": REPORTS } },
    "pip|pip2|pip3": {
      flags: "-V|--version -r|--requirement=",
      help: "-h",
      unless: "--log --python",
      subcommands: PIP,
    },
    uv: {
      flags: "--directory=cwd --project= -p|--python= -V|--version",
      help: "-h",
      subcommands: {
        pip: { subcommands: PIP },
        tree: REPORTS,
        python: { subcommands: { "list find dir": REPORTS } },
        tool: { subcommands: { "list dir": REPORTS, run: { flags: "--from= --with=", runs: {} } } },
        run: { flags: "--with= --extra= --group= --env-file= --package= -m|--module", runs: {} },
        publish: DRY,
        "sync add remove lock build venv init": ACTS,
      },
    },
    "poetry pdm hatch flit pipenv rye pipx maturin": {
      flags: "-C|--directory=cwd",
      help: "-h",
      subcommands: PYTHON_PROJECT,
    },
    "conda|mamba|micromamba": {
      flags: "-n|--name= -p|--prefix=",
      subcommands: {
        "list info": REPORTS,
        search: FETCHES,
        env: { subcommands: { list: REPORTS, remove: ACTS } },
        run: LAUNCHES,
      },
    },
    twine: { help: "-h", subcommands: { check: REPORTS, upload: ACTS } },
    "pytest|py.test jest vitest mocha venv virtualenv": ACTS,
    ruff: {
      unless: "--fix --fix-only --add-noqa -o --output-file",
      subcommands: { "check rule config version": REPORTS, format: checker({ needs: "--check --diff" }) },
    },
    "black isort rustfmt": checker({ needs: "--check --check-only --diff" }),
    "flake8 pylint pyflakes pycodestyle pyright shellcheck yamllint hadolint actionlint pipdeptree": checker({
      unless: "--output --output-file --createstub",
    }),
    mypy: checker({ unless: "--install-types --junit-xml --html-report --txt-report" }),
    cargo: {
      flags: "-p|--package= --manifest-path= -Z= --config= -V|--version -q|--quiet",
      help: "-h",
      unless: "--config",
      subcommands: {
        "tree metadata version locate-project pkgid verify-project read-manifest help": REPORTS,
        fmt: checker({ needs: "--check" }),
        "search info": FETCHES,
        publish: { ...ACTS, flags: "-n|--dry-run", dryRun: "-n" },
        "yank owner build|b check|c test|t run|r clippy clean install add": ACTS,
      },
    },
    rustup: {
      subcommands: { "show which": REPORTS, "toolchain target component": SETTINGS, run: { runs: { skip: 1 } } },
    },
    go: {
      singleDash: true,
      flags: "-C=cwd",
      unless: "-toolexec -vettool -exec -mod",
      subcommands: {
        "version list doc vet help": REPORTS,
        env: checker({ unless: "-w -u" }),
        mod: { subcommands: { "graph why verify": REPORTS, "tidy download init": ACTS } },
        "build test run get install generate clean fmt": ACTS,
      },
    },
    "gofmt goimports shfmt": checker({
      singleDash: true,
      unless: "-w --write -cpuprofile",
      operands: "read",
      inPlace: "-w",
    }),
    rustc: {
      ...REPORTS_ALONE,
      flags: "-V|--version --print= --explain=",
      needs: "-V --explain",
      only: "-V -v --explain",
    },
    "gcc|cc g++|c++ clang clang++ lua nginx": { flags: "-v|--version" },
    "java javac kotlin scala ffmpeg xcodebuild": { singleDash: true, flags: "-version|--version" },
    "mvn|mvnw|mvnd": {
      singleDash: true,
      flags: "-f|--file= -pl|--projects= -s|--settings= -P= -T= -v|--version",
      help: "-h",
      goals: "clean compile test package verify install deploy release:perform",
      ...checker({ needs: "dependency:tree dependency:list help:*", maxOperands: 1, only: "-q -B -o -f -pl" }),
    },
    "gradle|gradlew": {
      flags: "-p|--project-dir=cwd -x|--exclude-task= -m|--dry-run -v|--version",
      dryRun: "-m",
      goals: "clean build test check assemble publish",
      ...checker({ needs: "tasks dependencies projects properties", maxOperands: 1, only: "-q --all --configuration" }),
    },
    "make|gmake": {
      ...ACTS,
      flags: "-C|--directory=cwd -f|--file= -n|--dry-run|--just-print|--recon -v|--version",
      dryRun: "-n",
      goals: "all test install clean deploy release publish",
    },
    "just task rake sbt lein": { ...ACTS, dryRun: "--dry-run", goals: "test deploy release publish" },
    dotnet: {
      ...checker({ needs: "--info --list-sdks --list-runtimes", maxOperands: 0 }),
      help: "-h",
      subcommands: {
        list: REPORTS,
        nuget: { subcommands: { "push delete": ACTS, list: REPORTS } },
        ef: { subcommands: { database: { subcommands: { "drop update": DRY } } } },
        "build test run restore publish pack": ACTS,
      },
    },
    nuget: { subcommands: { "push delete": ACTS } },
    gem: {
      subcommands: {
        "list env|environment contents which info": REPORTS,
        "search outdated": FETCHES,
        "push yank install build": ACTS,
      },
    },
    "bundle|bundler": {
      subcommands: {
        "list show info check platform": REPORTS,
        outdated: FETCHES,
        exec: { runs: { sameAccess: true } },
      },
    },
    composer: {
      subcommands: {
        "show|info why|depends licenses validate": REPORTS,
        "outdated audit search": FETCHES,
        exec: LAUNCHES,
      },
    },
    "dart|flutter": {
      subcommands: {
        analyze: REPORTS,
        pub: { subcommands: { deps: REPORTS, publish: { flags: "-n|--dry-run", dryRun: "-n" } } },
      },
    },
  };
}
