/** What every command line shares: exit codes, and `--json` as exactly one object. */
import { isatty } from "node:tty";
import { Command, CommanderError } from "commander";
import { errorCode } from "../../core/disk.ts";
import { diskRefusal, isRefusal, messageOf, wordRefusal } from "../../core/refusal.ts";
import { USAGE } from "./usage.ts";

const EXIT_CODES: Record<string, number> = { usage: 2, "run-waiting": 3 };

export interface Result {
  text: string;
  data?: object;
  /** The text is for another program, such as a patch is, so it is changed only for a terminal. */
  isVerbatim?: boolean;
  /** Set for anything but success. It exits 1, unless `EXIT_CODES` has its code. */
  error?: { code: string; message: string };
}

export interface Terminal {
  cwd: string;
  /** The project, if it is not to be looked for from `cwd`. */
  root?: string;
  /** The folder of the plugin whose shim was started, which serves whatever project `cwd` is in. */
  plugin?: string;
  env: Record<string, string | undefined>;
  isAttended?: boolean;
  /** Its output goes to a terminal, and not to a pipe or a file. */
  isScreen?: boolean;
  out(text: string): void;
  err(text: string): void;
}

export interface Session extends Terminal {
  /** A person is there to be asked, and no JSON is expected. */
  isInteractive(): boolean;
  /** Wraps a command's action, so that its result is what gets printed. */
  action<Args extends unknown[]>(run: (...args: Args) => Result | Promise<Result>): (...args: Args) => Promise<void>;
}

export function processTerminal(): Terminal {
  // A reader such as `head` may close the pipe early, which is no error of ours.
  process.stdout.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") throw error;
  });
  return {
    cwd: process.cwd(),
    env: process.env,
    isScreen: isatty(1),
    isAttended: isatty(0) && isatty(1),
    out: (text) => process.stdout.write(text),
    err: (text) => process.stderr.write(text),
  };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function resultOf(error: unknown, printed: string): Result {
  if (error instanceof CommanderError && error.exitCode === 0)
    return { text: printed.trimEnd(), data: { text: printed.trimEnd() } };
  if (errorCode(error) === "commander.help")
    return { text: printed.trimEnd(), error: { code: USAGE, message: printed.trimEnd() } };
  if (error instanceof CommanderError || errorCode(error) === USAGE) {
    const message = messageOf(error).replace(/^error: /, "");
    return { text: `rolepack: ${message}\nSee --help.`, error: { code: USAGE, message } };
  }
  const refused = isRefusal(error) ? error : diskRefusal(error);
  const message = refused ? wordRefusal(refused) : `rolepack: ${messageOf(error)}`;
  return { text: message, error: { code: refused?.code ?? (errorCode(error) ? "io" : "internal"), message } };
}

/** Agents write some of what is printed, and a control character could redraw a human's terminal. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export async function runProgram(
  argv: string[],
  terminal: Terminal,
  define: (program: Command, session: Session) => void | Promise<void>,
): Promise<number> {
  let result: Result = { text: "" };
  let printed = "";
  let thrown = false;
  const collect = (text: string): void => {
    printed += text;
  };
  const program = new Command("rolepack")
    .option("--json", "print one JSON object")
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: collect, writeErr: collect });
  await define(program, {
    ...terminal,
    isInteractive: () => !!terminal.isAttended && !program.opts().json,
    action:
      (run) =>
      async (...args) => {
        result = await run(...args);
      },
  });
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    result = resultOf(error, printed);
    thrown = true;
  }
  const { text, data, error } = result;
  if (program.opts().json) terminal.out(`${JSON.stringify({ ok: !error, error, ...data })}\n`);
  else if (text)
    (thrown && error ? terminal.err : terminal.out)(
      `${result.isVerbatim && !terminal.isScreen ? text : printable(text)}\n`,
    );
  return error ? (EXIT_CODES[error.code] ?? 1) : 0;
}
