/** Programs whose job is to run another command. */
import { own } from "../../../core/json.ts";
import { type Arguments, hasOption, parseArguments, valuesOf } from "./options.ts";
import { literal, UNKNOWN, type Word } from "./reading.ts";

export interface Unwrapped {
  /** It adds nothing of its own, so a role needs to be allowed only what it runs. */
  transparent: boolean;
  commands?: Word[][];
  /** Shell source that it runs. */
  scripts?: Word[];
  /** It is a shell that takes its source from standard input. */
  readsScript?: boolean;
  variables?: string[];
  cwd?: Word;
}

type Unwrap = (args: Word[]) => Unwrapped | undefined;

function joined(words: Word[]): Word {
  return { text: words.map(({ text }) => text).join(" "), known: words.every(({ known }) => known) };
}

function splitAssignments(words: Word[]): Pick<Unwrapped, "commands" | "variables"> {
  const found = words.findIndex(({ text }) => !text.includes("="));
  const start = found < 0 ? words.length : found;
  return {
    commands: [words.slice(start)],
    variables: words.slice(0, start).map(({ text }) => text.split("=")[0] as string),
  };
}

/** Transparent only with the listed flags, since another might write a file or change what is run. */
function prefix(valued: string, plainFlags = "", skipped = 0): Unwrap {
  return (args) => {
    const parsed = parseArguments(args, valued, true);
    const harmless = `${valued} ${plainFlags}`.split(" ");
    const own = args.slice(0, args.length - parsed.operands.length + skipped);
    const transparent = parsed.options.every(({ flag }) => harmless.includes(flag)) && own.every(({ known }) => known);
    return { transparent, commands: [parsed.operands.slice(skipped)] };
  };
}

function launcher(valued: string, skipped = 0): Unwrap {
  return (args) => {
    const parsed = parseArguments(args, `${valued} -c --call --command`, true);
    const rest = parsed.operands.slice(skipped);
    const scripts = [...valuesOf(parsed, "-c --call --command"), ...(rest[0]?.text === "-c" ? rest.slice(1, 2) : [])];
    return { transparent: false, ...splitAssignments(rest), scripts };
  };
}

/** `npm exec X`, `pnpm dlx X`, `uv run X` and the like. */
function subcommandLauncher(subcommands: string): Unwrap {
  return (args) => {
    const [first, ...rest] = parseArguments(args, "--prefix --cwd --dir -C --filter -w --workspace", true).operands;
    if (first?.text === "rolepack") return { transparent: false, commands: [[first, ...rest]] };
    return subcommands.split(" ").includes(first?.text ?? "") ? launcher("-p --package --with")(rest) : undefined;
  };
}

const shell: Unwrap = (args) => {
  const valued = "-o -O --rcfile --init-file";
  const parsed = parseArguments(args, valued, true);
  const transparent = parsed.options.every(({ flag }) => ["-c", "-e", "-u", "-x", "-l", "-o"].includes(flag));
  if (hasOption(parsed, "-c")) return { transparent, scripts: parsed.operands.slice(0, 1) };
  return parsed.operands.length === 0 || hasOption(parsed, "-s") ? { transparent, readsScript: true } : undefined;
};

const env: Unwrap = (args) => {
  const parsed = parseArguments(args, "-u --unset -C --chdir -S --split-string", true);
  const [split] = valuesOf(parsed, "-S --split-string");
  if (split) return { transparent: false, scripts: [joined([split, ...parsed.operands])] };
  const operands = parsed.operands[0]?.text === "-" ? parsed.operands.slice(1) : parsed.operands;
  const isCertain = args.slice(0, args.length - operands.length).every(({ known }) => known);
  return { transparent: isCertain, ...splitAssignments(operands), cwd: valuesOf(parsed, "-C --chdir")[0] };
};

const xargs: Unwrap = (args) => {
  const valued = "-I -n -P -L -d -s -E --max-args --max-procs --delimiter";
  const outer = prefix(valued, "-0 -r -t --null --no-run-if-empty")(args) as Unwrapped;
  const parsed: Arguments = parseArguments(args, valued, true);
  const [slot] = valuesOf(parsed, "-I");
  const command = parsed.operands.length > 0 ? parsed.operands : [literal("echo")];
  const fill = (word: Word): Word =>
    slot && word.text.includes(slot.text) ? { text: word.text.replaceAll(slot.text, UNKNOWN), known: false } : word;
  return { ...outer, commands: [slot ? command.map(fill) : [...command, { text: UNKNOWN, known: false }]] };
};

const FIND_RUNS = ["-exec", "-execdir", "-ok", "-okdir"];

/** `find` is judged for itself, and so is each command that it runs. */
export function commandsOfFind(args: Word[]): Word[][] {
  return args.flatMap(({ text }, index) => {
    if (!FIND_RUNS.includes(text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word, at) => word.text === ";" || (word.text === "+" && rest[at - 1]?.text === "{}"));
    const fill = (word: Word): Word =>
      word.text.includes("{}") ? { text: word.text.replaceAll("{}", UNKNOWN), known: false } : word;
    return [rest.slice(0, end < 0 ? undefined : end).map(fill)];
  });
}

const WRAPPERS: Record<string, Unwrap> = {
  ...Object.fromEntries(["sh", "bash", "dash", "zsh", "ksh"].map((name) => [name, shell])),
  env,
  xargs,
  command: (args) => (/^-[vV]$/.test(args[0]?.text ?? "") ? { transparent: true } : prefix("", "-p")(args)),
  builtin: prefix(""),
  nice: prefix("-n --adjustment"),
  time: prefix("", "-p"),
  timeout: prefix("-s --signal -k --kill-after", "--foreground --preserve-status", 1),
  stdbuf: prefix("-i -o -e"),
  eval: (args) => ({ transparent: false, scripts: [joined(args)] }),
  trap: (args) => ({ transparent: false, scripts: args.slice(0, 1) }),
  alias: (args) => ({
    transparent: false,
    scripts: args.map((word) => ({ ...word, text: word.text.replace(/^[^=]*=/, "") })),
  }),
  watch: (args) => ({ transparent: false, scripts: [joined(parseArguments(args, "-n --interval", true).operands)] }),
  exec: launcher("-a"),
  sudo: launcher("-u -g -h -p -C -D -R -T -U --user --group"),
  doas: launcher("-u -C"),
  su: launcher("-s", 1),
  nohup: launcher(""),
  setsid: launcher(""),
  ionice: launcher("-n -p"),
  caffeinate: launcher("-t -w"),
  busybox: launcher(""),
  script: launcher(""),
  flock: launcher("-w -E --timeout", 1),
  corepack: launcher(""),
  "cross-env": launcher(""),
  npx: launcher("-p --package"),
  pnpx: launcher("-p --package"),
  bunx: launcher("-p --package"),
  uvx: launcher("--from --with"),
  npm: subcommandLauncher("exec x"),
  pnpm: subcommandLauncher("exec dlx"),
  yarn: subcommandLauncher("exec dlx"),
  bun: subcommandLauncher("x"),
  uv: subcommandLauncher("run"),
  poetry: subcommandLauncher("run"),
  bundle: subcommandLauncher("exec"),
};

export function unwrap(program: string, args: Word[]): Unwrapped | undefined {
  return own(WRAPPERS, program)?.(args);
}
