/** The line that the lead runs for a `run` or `check` step, and how its exit status is learnt. */
import type { RunStep } from "../../../core/policy.ts";
import { shellQuote } from "../../../core/shell-quote.ts";
import type { StepRun } from "../state.ts";

/** Where a line is going to be run. */
export interface Shell {
  /** The project's folder, and the folder in which the shell stands. */
  root: string;
  cwd: string;
  syntax: "posix" | "powershell" | "powershell-without-sh";
  /** The host does not report an exit status, so the line has to print it. */
  needsMarker: boolean;
}

const PLAIN_WORDS = /^[\w@%+:,./ -]+$/;
/** Such a command would change or end the host's own shell, or swallow what follows it on the line. */
const NEEDS_OWN_SHELL = /[#\n]|[&;]$|(?:^|[;&|({])\s*(?:cd|pushd|exit|exec|export|set|source|\.)(?:\s|$)/;

export function argumentsOf({ command }: RunStep): string[] {
  return typeof command === "string" ? ["sh", "-c", command] : command;
}

function markerOf(step: StepRun): string {
  return `rolepack-exit:${step.entry.marker}:`;
}

function folderOf({ cwd }: RunStep, root: string): string {
  return cwd ? `${root}/${cwd}` : root;
}

/** The command as one simple command, which can take variables in front and other commands around it. */
function simpleCommand(step: StepRun, def: RunStep): string {
  const env = Object.entries(step.entry.env ?? {}).map(([name, value]) => `${name}=${shellQuote(value)}`);
  const { command } = def;
  const isPlain = typeof command === "string" && PLAIN_WORDS.test(command) && !NEEDS_OWN_SHELL.test(command);
  return [...env, ...(isPlain ? [command] : argumentsOf(def).map(shellQuote))].join(" ");
}

/** The command as its author wrote it wherever that is possible, so that the user's own rules for it apply in the host. */
export function writtenLine(step: StepRun, def: RunStep): string {
  const { command } = def;
  const needsNothing =
    typeof command === "string" && Object.keys(def.env).length === 0 && !NEEDS_OWN_SHELL.test(command);
  return needsNothing ? command : simpleCommand(step, def);
}

/** It opens with a bracket because a host may strip a leading `cd`, or stay in that folder afterwards. */
function lineInFolder(step: StepRun, def: RunStep, root: string): string {
  return `(cd ${shellQuote(folderOf(def, root))} && ${simpleCommand(step, def)})`;
}

function powershellQuote(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/** PowerShell splits a bare `-Dx.y` in two, and makes a list of `a,b`. */
function powershellWords(words: string[]): string {
  const line = words
    .map((word) => (/^(?:-[\w-]*|[\w./][\w./:-]*)$/.test(word) ? word : powershellQuote(word)))
    .join(" ");
  return line.startsWith("'") ? `& ${line}` : line;
}

/** A command is written for `sh`, so all but plain words go to it. Where there is none, PowerShell has to do. */
function powershellCommand(def: RunStep, { syntax }: Shell): string {
  const { command } = def;
  if (typeof command !== "string") return powershellWords(command);
  if (PLAIN_WORDS.test(command) && !NEEDS_OWN_SHELL.test(command)) return powershellWords(command.trim().split(/ +/));
  if (syntax === "powershell") return powershellWords(argumentsOf(def));
  return /[#\n]|(?:^|[;&|({])\s*exit\b/.test(command)
    ? powershellWords(["powershell", "-NoProfile", "-Command", command])
    : command;
}

function powershellLine(step: StepRun, def: RunStep, shell: Shell): string {
  const env = Object.entries(step.entry.env ?? {}).map(([name, value]) => `$env:${name} = ${powershellQuote(value)}`);
  const command = powershellCommand(def, shell);
  return [
    `Set-Location -LiteralPath ${powershellQuote(folderOf(def, shell.root))} -ErrorAction Stop`,
    ...env,
    command,
    // Left to itself, PowerShell ends with 1 after any failure, even if the program never started.
    shell.needsMarker
      ? `echo "${markerOf(step)}$? $LASTEXITCODE"`
      : "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 127 }",
  ].join("; ");
}

export function runLine(step: StepRun, def: RunStep, shell: Shell): string {
  const { root, cwd, syntax, needsMarker } = shell;
  const isBare = !needsMarker && cwd === folderOf(def, root);
  if (syntax !== "posix") {
    const written = writtenLine(step, def);
    // A bare line reports every failure as 1. That is worth it only where the user's own rules would know the line.
    const isAsWritten = typeof def.command !== "string" || written === def.command;
    return isBare && isAsWritten && written === powershellCommand(def, shell)
      ? written
      : powershellLine(step, def, shell);
  }
  if (!needsMarker) return isBare ? writtenLine(step, def) : lineInFolder(step, def, root);
  // Hosts join the two streams in any order. They stay apart only where JSON is read from one.
  const joined = Object.keys(def.output).length > 0 ? "" : " 2>&1";
  return `${lineInFolder(step, def, root)}${joined}; echo "${markerOf(step)}$?"`;
}

/** Whether this command does the step. The line that changes folder does so from anywhere. */
export function isLineOf(step: StepRun, command: string, shell: Shell): boolean {
  const { def } = step;
  if (def.kind !== "run") return false;
  return [shell, { ...shell, cwd: "" }].some((each) => runLine(step, def, each) === command.trim());
}

/** The last marker counts: the line prints its own after anything that the command printed. */
export function readMarker(step: StepRun, output: string): { exitCode?: number; stdout: string } {
  const index = output.lastIndexOf(markerOf(step));
  // PowerShell prints whether the command succeeded, and then the status of the last program that it ran, if any.
  const status =
    index < 0 ? null : /^(?:(\d+)|(True)|False ?(-?\d*))/.exec(output.slice(index + markerOf(step).length));
  if (!status) return { stdout: output };
  const [, posix, succeeded, failed] = status;
  return { exitCode: succeeded ? 0 : Number(posix ?? (Number(failed) || 127)), stdout: output.slice(0, index) };
}
