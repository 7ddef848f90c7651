/** The commands that `read` includes: those that, with these arguments, change nothing. */
import { own } from "../../../core/json.ts";
import { GIT_VALUED, hasOption, isFlag, parseArguments, valuesOf } from "./options.ts";
import type { Invocation, Word } from "./reading.ts";

type Check = (args: Word[]) => boolean;

/** No argument can make these write or run anything. */
const HARMLESS =
  `: basename cat cd cksum cmp column comm cut df diff dirname du echo egrep exit expand expr false fgrep fmt
  fold grep head hexdump id join jq ls md5sum nl nproc od paste printenv ps pwd readlink realpath rev seq sha1sum
  sha256sum sha512sum shasum sleep stat strings tac tail tr true type uname wc which whoami`.split(/\s+/);

function allKnown(args: Word[]): boolean {
  return args.every(({ known }) => known);
}

function allAre(args: Word[], pattern: RegExp): boolean {
  return allKnown(args) && args.every(({ text }) => pattern.test(text));
}

/** An unknown argument could be any flag. After `--` it cannot, unless the `--` is itself some flag's value. */
function without(flags: string): Check {
  return (args) => {
    const end = args.findIndex(({ text }, index) => text === "--" && !/^-[a-zA-Z]$/.test(args[index - 1]?.text ?? ""));
    const isBanned = ({ text }: Word): boolean => flags.split(" ").some((flag) => isFlag(text, flag));
    return allKnown(end < 0 ? args : args.slice(0, end)) && !args.some(isBanned);
  };
}

/** For programs whose second operand is an output file. */
function oneOperand(valued: string): Check {
  return (args) => allKnown(args) && parseArguments(args, valued, true).operands.length <= 1;
}

function sedPart(delimiter: string): string {
  const bracket = String.raw`\[(?!\^?\])(?:\[:\w+:\]|[^\][\n${delimiter}])+\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[\n${delimiter}])*[${delimiter}]`;
}

const SED_ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/${sedPart("/")}I?)`;
const SED_SUBSTITUTE = ["/", "|", "#", ","].map(
  (each) => String.raw`s[${each}]${sedPart(each)}${sedPart(each)}[gIip\d]*`,
);
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})? *)?!?(?:[{}]|(?:[pdq=nNP]|${SED_SUBSTITUTE.join("|")})(?=[\s;}]|$))`,
  "gy",
);

const sed: Check = (args) => {
  const parsed = parseArguments(args, "-e --expression");
  const given = valuesOf(parsed, "-e --expression");
  const scripts = given.length > 0 ? given : parsed.operands.slice(0, 1);
  const flags = ["-n", "-E", "-r", "-e", "-s", "-z", "--quiet", "--expression", "--regexp-extended"];
  const onlyPrints = ({ text }: Word): boolean => /^[\s;]*$/.test(text.replace(SED_COMMAND, ""));
  return allKnown(args) && parsed.options.every(({ flag }) => flags.includes(flag)) && scripts.every(onlyPrints);
};

const awk: Check = (args) => {
  const parsed = parseArguments(args, "-F -v", true);
  const program = parsed.operands[0]?.text ?? "";
  const afterPrint = program.includes("print") ? program.slice(program.indexOf("print")) : "";
  const onlyPrints = !/system|getline|@|\\\n/.test(program) && !/[>|]/.test(afterPrint);
  return allKnown(args) && parsed.options.every(({ flag }) => flag === "-F" || flag === "-v") && onlyPrints;
};

const GIT_READERS =
  `blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index diff-tree
  for-each-ref log ls-files ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog show show-branch show-ref
  status version whatchanged`.split(/\s+/);
const gitReads = without("--output --ext-diff");

function gitLists(flags: string): Check {
  return (args) => {
    const valued = "--contains --no-contains --merged --no-merged --points-at --sort --format";
    const parsed = parseArguments(args, valued);
    const allowed = `${valued} -l --list --color --no-color ${flags}`.split(" ");
    const onlyLists = parsed.operands.length === 0 || hasOption(parsed, "-l --list");
    return allKnown(args) && onlyLists && parsed.options.every(({ flag }) => allowed.includes(flag));
  };
}

function gitVerbs(verbs: string, { bare }: { bare: boolean }): Check {
  return (args) => gitReads(args) && (args[0] ? verbs.split(" ").includes(args[0].text) : bare);
}

const GIT_CHECKS: Record<string, Check> = {
  grep: without("-O --open-files-in-pager"),
  branch: gitLists("-a -r -v --all --remotes --verbose --show-current"),
  tag: gitLists("-n"),
  stash: gitVerbs("list show", { bare: false }),
  worktree: gitVerbs("list", { bare: false }),
  submodule: gitVerbs("status", { bare: true }),
  "symbolic-ref": (args) =>
    allAre(args, /^(?:--short|-q|--quiet|HEAD)$/) && args.filter(({ text }) => text === "HEAD").length === 1,
  reflog: (args) => allAre(args, /^-\d+$/) || gitVerbs("show -n", { bare: true })(args),
  remote: (args) => gitVerbs("get-url", { bare: true })(args.filter(({ text }) => text !== "-v")),
  config: (args) =>
    (args.length === 1 && allAre(args, /^\w+\.[\w.-]+$/)) ||
    gitVerbs("--get --get-all --get-regexp --list -l get list", { bare: false })(args),
};

const git: Check = (args) => {
  const global = parseArguments(args, GIT_VALUED, true);
  const [subcommand, ...rest] = global.operands;
  const isPlain = global.options.every(({ flag, value }) =>
    flag === "-c"
      ? /^(?:color\.\w+|core\.quotepath)=\w+$/i.test(value?.text ?? "")
      : ["-C", "-P", "--no-pager", "--no-optional-locks", "--literal-pathspecs", "--version"].includes(flag),
  );
  if (!isPlain || !allKnown(args.slice(0, args.length - rest.length))) return false;
  if (!subcommand) return true;
  return GIT_READERS.includes(subcommand.text) ? gitReads(rest) : (own(GIT_CHECKS, subcommand.text)?.(rest) ?? false);
};

/** `-v` makes the shell evaluate a name, subscripts and all. */
const test: Check = (args) => allKnown(args) && !args.some(({ text }) => text === "-v" || text === "-R");
const version: Check = (args) => args.length === 1 && args[0]?.text === "--version" && allKnown(args);

const CHECKS: Record<string, Check> = {
  ...Object.fromEntries(["npm", "python", "python3", "cargo", "rustc"].map((name) => [name, version])),
  awk,
  git,
  hostname: (args) => allAre(args, /^-[sf]$/),
  node: (args) => args.length === 1 && allAre(args, /^(?:-v|--version)$/),
  read: (args) => allKnown(args) && args.every(({ text }) => text === "-r" || isLocalName(text)),
  sed,
  test,
  "[": test,
  base64: without("-o --output"),
  date: (args) =>
    allKnown(args) &&
    args.every(({ text }) => /^(?:\+|-[uRI]\w*$|--utc$|--iso-8601)/.test(text) && !/^-[uR]+s/.test(text)),
  fd: without("-x -X --exec --exec-batch"),
  file: without("-C --compile"),
  find: (args) => allKnown(args) && !args.some(({ text }) => /^-(?:delete|fprint[0f]?|fls)$/.test(text)),
  printf: ([format]) =>
    format?.known === true && !format.text.startsWith("-") && !/%[^a-z%]*n/i.test(format.text.replace(/\\n/g, "x")),
  rg: without("--pre --hostname-bin"),
  set: (args) => allKnown(args) && args.every(({ text }) => /^(?:[-+][euxo]+|pipefail)$/.test(text)),
  sort: without("-o -T --output --compress-program --temporary-directory"),
  tree: without("-o -R"),
  uniq: oneOperand("-f -s -w"),
  xxd: (args) => oneOperand("-l -s -c -g")(args) && !args.some(({ text }) => /^-[a-z]{2}/.test(text)),
};

/** A shell variable that no program looks at. */
export function isLocalName(name: string): boolean {
  return /^[a-z][a-z0-9_]*$/.test(name) && !/path$|proxy$|^npm_/.test(name);
}

/** A program named by a path could be the agent's own script, unless the path is the system's. */
export function isSystemProgram({ program, words: [name] }: Pick<Invocation, "program" | "words">): boolean {
  return name?.known === true && name.text.replace(/^\/(?:usr\/)?bin\//, "") === program;
}

export function isInspection(invocation: Invocation): boolean {
  const { program, words } = invocation;
  if (!isSystemProgram(invocation)) return false;
  return HARMLESS.includes(program) || (own(CHECKS, program)?.(words.slice(1)) ?? false);
}
